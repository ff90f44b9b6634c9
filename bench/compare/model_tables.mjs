// The report's sections on real models.
import { compare, compareEach, median } from './figures.mjs';
import { code, number, range, table } from './markdown.mjs';
import { MODELS, VISION_MODELS, best } from './models.mjs';

const RELEASE = '0.1.0';
const FIGURES = { first_ms: 'first result', steady_ms: 'steady' };

const namesWith = (rounds, side) => Object.keys(rounds[0]).filter((name) => rounds.every((round) => round[name][side]));
const cells = (times) => [number(times.theirs), number(times.ours), number(times.ratio), range(times)];
const against = (side, field) => (round, name) => [round[name][side][field], round[name].ours[field]];
const againstReference = (rounds, name, field) => compare(rounds, (round) => [best(round[name].reference, field), round[name].ours[field]]);

// Only if all of them were measured.
function visionMean(rounds, field) {
  const isComplete = VISION_MODELS.every((name) => namesWith(rounds, 'release').includes(name));
  return isComplete && compareEach(rounds, VISION_MODELS, against('release', field)).mean;
}

function modelsText(rounds) {
  const names = Object.keys(rounds[0]), time = (name, side, field) => number(median(rounds.map((round) => round[name][side][field])));
  const rows = names.map((name) => [code(name), rounds[0][name].ours.programs, rounds[0][name].ours.draws,
    ...['ours', 'cpu'].flatMap((side) => Object.keys(FIGURES).map((field) => time(name, side, field)))]);
  const late = names.filter((name) => rounds[0][name].ours.settled_ms > rounds[0][name].ours.first_ms);
  const missing = MODELS.filter((name) => !names.includes(name));
  return [
    table(['Model', 'Programs', 'Draws', 'First result, ms', 'Steady, ms', 'On the CPU: first, ms', 'On the CPU: steady, ms'], rows),
    late.length ? `Later runs compile too, until: ${late.map((name) => `${code(name)} ${time(name, 'ours', 'settled_ms')} ms`).join(', ')}.`
      : 'No run after the first compiles anything.',
    ...(missing.length ? [`Skipped: ${missing.map(code).join(', ')}.`] : []),
  ].join('\n\n');
}

function releaseTable(rounds, field, count) {
  const names = namesWith(rounds, 'release'), mean = visionMean(rounds, field);
  return names.length && table(['Model', `Its ${count}`, `Our ${count}`, `${RELEASE}, ms`, 'fragkit, ms', 'Ratio', 'Range'], [
    ...compareEach(rounds, names, against('release', field)).rows
      .map((row) => [code(row.id), rounds[0][row.id].release[count], rounds[0][row.id].ours[count], ...cells(row)]),
    ...(mean ? [['The first six, in geometric mean', '', '', '', '', number(mean.ratio), range(mean)]] : []),
  ]);
}

function referenceTable(rounds) {
  const rows = Object.keys(rounds[0]).flatMap((name) =>
    Object.entries(FIGURES).map(([field, title]) => [`${code(name)}, ${title}`, ...cells(againstReference(rounds, name, field))]));
  return table(['Against ORT', 'Theirs, ms', 'fragkit, ms', 'Ratio', 'Range'], rows);
}

function cacheTable(rounds) {
  const STATES = {
    none: 'Both off', filling: 'Both empty', oursAlone: 'Ours warm, its off', oursAndEmpty: 'Ours warm, its empty',
    driversAlone: 'Ours off, its warm', both: 'Both warm',
  };
  const rows = Object.entries(rounds[0]).flatMap(([name, drivers]) => Object.entries(drivers).map(([driver, states]) => {
    function cell(state) {
      const time = number(median(rounds.map((round) => round[name][driver][state].first_ms))), { programs } = states[state];
      return programs && ['oursAlone', 'oursAndEmpty', 'both'].includes(state) ? `${time} (${programs} compiles)` : time;
    }
    return [driver, code(name), ...Object.keys(STATES).map((state) => (states[state] ? cell(state) : ''))];
  }));
  return table(['Driver', 'Model', ...Object.values(STATES)], rows);
}

// For each model, the times of two sides, and the first over the second.
function pairTable(rounds, sides, quotient) {
  const [upper, lower] = Object.keys(sides);
  const rows = Object.keys(rounds[0]).flatMap((name) => Object.entries(FIGURES).map(([field, title]) =>
    [`${code(name)}, ${title}`, ...cells(compare(rounds, (round) => [round[name][upper][field], round[name][lower][field]]))]));
  return table(['What', `${sides[upper]}, ms`, `${sides[lower]}, ms`, quotient, 'Range'], rows);
}

function packageTable(rounds) {
  const sides = {
    'The package': (figures, field) => figures.package[field],
    'The C library': (figures, field) => figures.ours[field],
    ORT: (figures, field) => best(figures.reference, field),
  };
  return table(['`ultraface` by', 'First result, ms', 'Steady, ms', 'The longest task, ms'], Object.entries(sides).map(([title, figure]) => [
    title, ...['first_ms', 'steady_ms', 'longest_task_ms'].map((field) =>
      (figure(rounds[0].ultraface, field) ? number(median(rounds.map((round) => figure(round.ultraface, field)))) : '')),
  ]));
}

// Rows for the summary.
export function modelContests(rounds) {
  if (!rounds) return [];
  const ofRelease = Object.entries(FIGURES).filter(([field]) => visionMean(rounds, field))
    .map(([field, title]) => ({ what: `Six vision models, ${title}`, against: `Release ${RELEASE}`, ...visionMean(rounds, field) }));
  const ofCpu = Object.entries(FIGURES).filter(() => namesWith(rounds, 'cpu').length === MODELS.length).map(([field, title]) =>
    ({ what: `Fifteen models, ${title}`, against: 'ORT on the CPU', ...compareEach(rounds, MODELS, against('cpu', field)).mean }));
  return [...ofRelease, ...ofCpu];
}

export const modelSections = ({ models, reference, cache, es100, quantised, package: npm }) => ({
  models: models && modelsText(models),
  sooner: models && releaseTable(models, 'first_ms', 'programs'),
  faster: models && releaseTable(models, 'steady_ms', 'draws'),
  reference: reference && referenceTable(reference),
  cache: cache && cacheTable(cache),
  es100: es100 && pairTable(es100, { es100: 'es100', es300: 'es300' }, 'Times as long'),
  quantised: quantised && pairTable(quantised, { floats: 'Floats', quantised: 'Quantised' }, 'Ratio'),
  package: npm && packageTable(npm),
});
