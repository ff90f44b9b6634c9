// The report, as Markdown that also reads well in a terminal. Its sections are those of docs/performance.md.
import { betterPeer, compare, compareSizes, compareWorkloads, geometricMean, lowest, median } from './figures.mjs';
import { code, mergedTable, number, range, readTable, table } from './markdown.mjs';
import { modelContests, modelSections } from './model_tables.mjs';
import { IDS } from './parts.mjs';

const PEER_NAMES = { tfjs: 'TF.js', ort: 'ORT' };

const percent = (share) => `${Math.round(100 * share)}%`;
const least = (items, key) => items.reduce((a, b) => (key(b) < key(a) ? b : a));

function machineText(saved, { driver, cpu, cores, browser }, earlier = '') {
  const before = (label) => earlier.match(new RegExp(`^- ${label}: (.*)`, 'm'))?.[1];
  const counts = new Map(before('Rounds')?.split(', ').map((count) => count.split(' ')));
  const kept = [...counts.keys()].filter((part) => !saved[part]);
  for (const [part, rounds] of Object.entries(saved)) if (rounds) counts.set(part, rounds.length);
  const facts = { Driver: driver, Hardware: `${cores} cores of ${cpu}`, "The peers' browser": browser && `Chromium ${browser}` };
  for (const [label, fact] of Object.entries(facts)) {
    if (kept.length && fact && fact !== (before(label) ?? fact)) console.error(`warning: ${kept.join(', ')} were measured with ${before(label)}, not ${fact}`);
    facts[label] ??= before(label);
  }
  facts.Rounds = [...counts].map((count) => count.join(' ')).join(', ');
  return Object.entries(facts).filter(([, fact]) => fact).map(([label, fact]) => `- ${label}: ${fact}`).join('\n');
}

// The peer that was the better one most often.
function usualWinner(rounds, id) {
  const winners = rounds.map((round) => betterPeer(round[id].peers));
  return least(winners, ({ name }) => -winners.filter((other) => other.name === name).length);
}

function steadyTable(rounds) {
  const { rows, mean } = compareWorkloads(rounds, 'steady');
  return table(['Workload', 'Inputs', 'Better peer', 'Theirs, ms', 'fragkit, ms', 'Ratio', 'Range'], [
    ...rows.map((row) => [code(row.id), rounds[0][row.id].ours.shapes.join(', '), PEER_NAMES[usualWinner(rounds, row.id).name],
      number(row.theirs), number(row.ours), number(row.ratio), range(row)]),
    [mean.id, '', '', '', '', number(mean.ratio), range(mean)],
  ]);
}

function coldTable(rounds) {
  const { rows, mean } = compareWorkloads(rounds, 'cold');
  return table(['Workload', 'Their draws', 'Our draws', 'Theirs, ms', 'fragkit, ms', 'Ratio', 'Range'], [
    ...rows.map((row) => [code(row.id), usualWinner(rounds, row.id).passes, rounds[0][row.id].ours.passes,
      number(row.theirs), number(row.ours), number(row.ratio), range(row)]),
    [mean.id, '', '', '', '', number(mean.ratio), range(mean)],
  ]);
}

function floorsTable(rounds, kernelRounds, earlier) {
  const ceiling = kernelRounds ? median(kernelRounds.map(({ arithmetic }) => arithmetic.work / arithmetic.steady_ms))
    : Number(earlier.match(/([\d.]+) GFLOP/)[1]);
  const rows = Object.entries(rounds[0]).map(([id, { ours: { work, unit } }]) => {
    const [host, steady, copy] = ['host_ms', 'steady_ms', 'copy_ms'].map((field) => median(rounds.map((round) => round[id].ours[field])));
    const arithmetic = unit === 'MFLOP' ? work / ceiling : 0;
    return [code(id), number(host), number(steady), number(copy), arithmetic ? number(arithmetic) : '', number(steady / Math.max(copy, arithmetic))];
  });
  const head = ['Workload', 'Host to host, ms', 'Steady, ms', 'Copy, ms', 'Arithmetic, ms', 'Steady over the floor'];
  return `${table(head, rows)}\n\nThe ceiling of arithmetic is ${number(ceiling)} GFLOP/s.`;
}

function sizesTable(rounds) {
  // The second operand of a product adds a size; any other follows from the first.
  const shapes = ({ id, shapes: all }) => (id.startsWith('mat') ? all.join(', ') : all[0]);
  return table(['Workload', 'Sizes one off', 'Throughput kept', 'Ten times the work', 'Times as long'],
    compareSizes(rounds).map(({ id, odd, tenfold }) => [
      code(id), odd.map(shapes).join('; '), odd.map(({ value }) => percent(value)).join('; '), shapes(tenfold), number(tenfold.value),
    ]));
}

function networkText(rounds) {
  const [{ peers: { ort }, ours }] = rounds;
  const row = (title, field, ourField) => {
    const times = compare(rounds, (round) => [round.peers.ort[field], round.ours[ourField]]);
    return [title, number(times.theirs), number(times.ours), number(times.ratio), range(times)];
  };
  return [
    table(['Against ORT', 'Theirs, ms', 'fragkit, ms', 'Ratio', 'Range'], [
      row('Steady, in Chromium', 'steady_ms', 'steady_ms'),
      row('Steady, its draws replayed', 'native_steady_ms', 'steady_ms'),
      row('First result, in Chromium', 'cold_ms', 'cold_ms'),
      row('First result, its draws replayed', 'native_cold_ms', 'cold_ms'),
    ]),
    '',
    `ORT is fastest ${ort.config}, with ${ort.passes} draws. fragkit makes ${ours.passes} draws with ${ours.programs} programs. Its textures peak at`,
    `${number(ours.peak_mb)} MB; twice the weights plus the three largest activations are ${number(ours.bound_mb)} MB.`,
  ].join('\n');
}

const programsTable = ([counts]) => table(['Add on 50 shapes', 'In graphs', 'As a kernel'], [
  ['`[1]` to `[50]`', counts.graph_vectors, counts.kernel_vectors],
  ['Assorted, of ranks 1 to 4', counts.graph_assorted, counts.kernel_assorted],
]);

// The fastest hand-written form of a round.
const byHand = ({ hand_ms, filtered_ms = Infinity }) => Math.min(hand_ms, filtered_ms);

// For each subject of a part that has that field: the field's time over the yardstick's.
function timesAsLong(rounds = [], field, yardstick) {
  return Object.keys(rounds[0] ?? {}).filter((id) => field in rounds[0][id]).map((id) => {
    const { theirs: time, ours: base, ...ratios } = compare(rounds, (round) => [round[id][field], yardstick(round[id])]);
    return { id, time, base, ...ratios };
  });
}

const costCells = (row) => [number(row.time), number(row.ratio), range(row)];
const costTable = (yardstick, measured, rows) => rows.length && table(['What', `${yardstick}, ms`, `${measured}, ms`, 'Times as long', 'Range'],
  rows.map((row) => [code(row.id), number(row.base), ...costCells(row)]));

function shadersTable({ pictures, fluid }, earlier) {
  const [vectors, scalars] = ['vector_ms', 'scalar_ms'].map((field) => [pictures, fluid].flatMap((rounds) => timesAsLong(rounds, field, byHand)));
  return mergedTable(['What', 'By hand, ms', 'Vectors, ms', 'Times as long', 'Range', 'Scalars, ms', 'Times as long', 'Range'],
    vectors.map((row, i) => [code(row.id), number(row.base), ...costCells(row), ...costCells(scalars[i])]), earlier);
}

function transfersTable(rounds) {
  const rows = (way) => timesAsLong(rounds, `${way}_ms`, (times) => times[`plain_${way}_ms`]).map((row) => ({ ...row, id: `${row.id} ${way}` }));
  return costTable('GL calls', 'fragkit', [...rows('write'), ...rows('read')]);
}

function gpuioText(rounds) {
  const row = (title, field) => {
    const times = compare(rounds, (round) => [round.peers.gpuio[field], round.fluid.vector_ms]);
    return [title, number(times.theirs), number(times.ours), number(times.ratio), range(times)];
  };
  const rows = [row('In Chromium', 'steady_ms'), row('Its draws replayed', 'native_steady_ms')];
  return `${table(['Against gpu-io', 'Theirs, ms', 'fragkit, ms', 'Ratio', 'Range'], rows)}\n\ngpu-io is fastest with ${rounds[0].peers.gpuio.config} sampling.`;
}

// The comparisons that are no single workload.
function contests({ workloads, network, kernels, fluid, generation, overhead, models }) {
  const mean = (kind) => ({ what: `${Object.keys(workloads[0]).length} workloads, ${kind}`, against: 'The better peer', ...compareWorkloads(workloads, kind).mean });
  const contest = (rounds, what, against, unit, times) => rounds && { what, against, unit, ...compare(rounds, times) };
  const whole = (kind, title) => contest(network, `The network, ${title}`, 'ORT', 'ms', ({ peers, ours }) => [lowest(peers.ort, kind), ours[`${kind}_ms`]]);
  const small = (saving) => contest(overhead, `A small run, state saving ${saving}`, 'Hand-written GL', 'µs', (round) => [round.by_hand_us, round[`saving_${saving}_us`]]);
  return [
    workloads && mean('steady'),
    workloads && mean('cold'),
    whole('steady', 'steady'),
    whole('cold', 'first result'),
    contest(kernels, 'A naive MatMul kernel', 'ORT, unpacked', 'ms', (round) => [lowest(round.peers.ort, 'steady'), round.indexed_matmul.steady_ms]),
    contest(fluid, 'A step of the fluid', 'gpu-io', 'ms', (round) => [lowest(round.peers.gpuio, 'steady'), round.fluid.vector_ms]),
    contest(generation, 'Generating a shader', 'ORT', 'µs', ({ theirs, ours }) => [theirs, ours]),
    small('off'),
    small('on'),
    ...modelContests(models),
  ].filter(Boolean);
}

function summaryTable(rows, earlier) {
  const time = (row, side) => (row.unit ? `${number(row[side])} ${row.unit}` : '');
  return mergedTable(['What', 'Against', 'Theirs', 'fragkit', 'Ratio', 'Range'],
    rows.map((row) => [row.what, row.against, time(row, 'theirs'), time(row, 'ours'), number(row.ratio), range(row)]), earlier);
}

// From the tables' text, since some of their rows may have no saved rounds.
function lossesText({ steady, cold, summary }) {
  function behind(text) {
    const { head, rows } = readTable(text);
    return rows.map((row) => ({ what: row[0], against: row[1], ratio: row[head.indexOf('Ratio')] })).filter(({ ratio }) => Number(ratio) < 1);
  }
  const workloads = (title, text) => text && `${title}: ${behind(text).map(({ what, ratio }) => `${what} ${ratio}`).join(', ') || 'none'}`;
  return [
    workloads('Workloads in steady state', steady), workloads('Workloads when cold', cold),
    ...behind(summary).map(({ what, against, ratio }) => `${what} (${against}): ${ratio}`),
  ].filter(Boolean).map((line) => `- ${line}`).join('\n');
}

// The workloads and the network have one row together, since none of them draws anything more.
function checksTable(rounds) {
  const row = (id) => ({ id, ...compare(rounds, (round) => [round[id].default_ms, round[id].unchecked_ms]) });
  const isGraph = (id) => IDS.includes(id) || id === 'network';
  const ids = Object.keys(rounds[0]), graphs = ids.filter(isGraph).map(row);
  const mean = { ratios: rounds.map((_, round) => geometricMean(graphs.map(({ ratios }) => ratios[round]))) };
  const moreDraws = (id) => rounds[0][id].more_draws;
  return table(['What', 'More draws', 'By default, ms', 'Unchecked, ms', 'Times as long', 'Range'], [
    ['The workloads and the network', graphs.reduce((sum, { id }) => sum + moreDraws(id), 0), '', '',
      number(geometricMean(graphs.map(({ ratio }) => ratio))), range(mean)],
    ...ids.filter((id) => !isGraph(id)).map(row)
      .map((r) => [code(r.id), moreDraws(r.id), number(r.theirs), number(r.ours), number(r.ratio), range(r)]),
  ]);
}

// Takes each part's rounds, if it has any, and the earlier text of each section. Returns the text of those that the rounds
// bear on, in which what comes of the other parts stays as it was.
export function sections(saved, machine, earlier) {
  const { workloads, network, kernels, sizes, programs, checks, pictures, fluid, deposit, primitives, transfers } = saved, summary = contests(saved);
  const texts = Object.fromEntries(Object.entries({
    machine: machineText(saved, machine, earlier.machine),
    steady: workloads && steadyTable(workloads),
    cold: workloads && coldTable(workloads),
    floors: workloads && (kernels || earlier.floors) && floorsTable(workloads, kernels, earlier.floors),
    sizes: sizes && sizesTable(sizes),
    network: network && networkText(network),
    shaders: (pictures || fluid) && shadersTable(saved, earlier.shaders),
    gpuio: fluid && gpuioText(fluid),
    deposit: costTable('By hand', 'fragkit', timesAsLong(deposit, 'kernel_ms', byHand)),
    reduce: costTable('`ReduceSum`', '`@reduce`', timesAsLong(primitives, 'kernel_ms', ({ graph_ms }) => graph_ms)),
    growth: costTable('Base', 'Tenfold', timesAsLong(primitives, 'tenfold_ms', ({ base_ms }) => base_ms)),
    transfers: transfersTable(transfers),
    checks: checks && checksTable(checks),
    programs: programs && programsTable(programs),
    ...modelSections(saved),
    summary: summary.length && summaryTable(summary, earlier.summary),
  }).filter(([, text]) => text));
  return texts.summary ? { ...texts, losses: lossesText({ ...earlier, ...texts }) } : texts;
}
