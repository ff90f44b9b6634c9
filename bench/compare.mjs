// Runs the peers and fragkit in alternating rounds, and prints the median of each ratio.
// scripts/bench prepares what this needs and calls it.
// Usage: node compare.mjs --build DIR [--capture DIR] [--rounds N] PART...
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { values: options, positionals: parts } = parseArgs({
  allowPositionals: true,
  options: { build: { type: 'string' }, capture: { type: 'string' }, rounds: { type: 'string', default: '5' } },
});

const root = path.join(path.dirname(fileURLToPath(import.meta.url)), '..');
const scratch = path.join(options.build, 'bench', 'results');
const KERNELS = ['add', 'chain'];
const GENERATION_PASSES = ['--warmup', '10', '--runs', '21'];

const run = (program, args) => execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
const node = (script, ...args) => run(process.execPath, [path.join(root, script), ...args]);
const fragkit = (...args) => run(path.join(options.build, 'bin', 'fragkit-bench'), args);
const readJson = (name) => JSON.parse(fs.readFileSync(path.join(scratch, name), 'utf8'));

function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function microseconds(output, label) {
  const found = output.match(new RegExp(`${label}\\t([\\d.]+) us`));
  if (!found) throw new Error(`no figure for "${label}" in:\n${output}`);
  return Number(found[1]);
}

/** The lowest figure of either peer, in the browser or replayed natively. */
const lowest = (peers, field) =>
  Math.min(...Object.values(peers).flatMap((peer) => [peer[field], peer[`native_${field}`]]));

// Each part measures one round, the other side first, and returns its rows.
const PARTS = {
  kernels() {
    const replay = path.join(options.build, 'bin', 'replay-peer');
    node('bench/peers/bench.js', '--only', KERNELS.join(), '--out', scratch, '--replay', replay);
    fragkit('--only', KERNELS.join(), '--json', path.join(scratch, 'fragkit.json'));
    const peers = readJson('results.json');
    const ours = readJson('fragkit.json');
    return KERNELS.flatMap((id) => ['steady', 'cold'].map((kind) => ({
      name: `${id}, ${kind}`, against: 'the better peer', unit: 'ms',
      theirs: lowest(peers[id], `${kind}_ms`), ours: ours[id][`${kind}_ms`],
    })));
  },

  generation() {
    const label = 'median of \\d+ cases';
    const reference = node('tests/reference/capture/bench.js', ...GENERATION_PASSES, options.capture);
    const ours = fragkit('--only', 'generation', ...GENERATION_PASSES, options.capture);
    return [{
      name: 'generation', against: 'the reference', unit: 'us',
      theirs: microseconds(reference, label), ours: microseconds(ours, label),
    }];
  },

  overhead() {
    const output = fragkit('--only', 'overhead');
    return ['off', 'on'].map((saving) => ({
      name: `small run, saving ${saving}`, against: 'hand-written GL', unit: 'us',
      theirs: microseconds(output, 'hand-written GL'), ours: microseconds(output, `state saving ${saving}`),
    }));
  },
};

function printLine(name, against, ...figures) {
  console.log(name.padEnd(22), against.padEnd(16), ...figures.map((figure) => figure.padStart(12)));
}

function printMedians(samples) {
  const [{ name, against, unit }] = samples;
  const time = (side) => `${median(samples.map((sample) => sample[side])).toFixed(2)} ${unit}`;
  const ratios = samples.map(({ theirs, ours }) => theirs / ours);
  const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  printLine(name, against, time('theirs'), time('ours'), median(ratios).toFixed(2), range);
}

fs.mkdirSync(scratch, { recursive: true });
const rounds = Array.from({ length: Number(options.rounds) }, (_, round) => {
  console.error(`round ${round + 1} of ${options.rounds}`);
  return parts.flatMap((part) => PARTS[part]());
});

console.log(`Medians of ${rounds.length} rounds. The ratio is their time over ours: above 1, fragkit is faster.`);
printLine('', 'against', 'theirs', 'fragkit', 'ratio', 'range');
rounds[0].forEach((_, row) => printMedians(rounds.map((rows) => rows[row])));
