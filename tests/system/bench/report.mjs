// Rewriting the figures of some parts leaves those of the others as they are.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readTable, table } from '../../../bench/compare/markdown.mjs';
import { VISION_MODELS } from '../../../bench/compare/models.mjs';
import { sections } from '../../../bench/compare/tables.mjs';

const MACHINE = { driver: 'A driver', cpu: 'a CPU', cores: 2 };
const SMALL_RUN = 'A small run, state saving off', KEPT_ROW = ['A naive MatMul kernel', 'ORT', '1 ms', '2 ms', '0.50', ''];
const EARLIER = {
  machine: "- Driver: A driver\n- Hardware: 2 cores of a CPU\n- The peers' browser: Chromium 1\n- Rounds: kernels 5, overhead 5\n",
  summary: table(['What', 'Against', 'Theirs', 'fragkit', 'Ratio', 'Range'], [KEPT_ROW, [SMALL_RUN, 'GL', '1 µs', '4 µs', '0.25', '']]),
  cold: table(['Workload', 'Ratio'], [['`add`', '1.10'], ['`pad`', '0.90']]),
};

test('a measured row is replaced, and the others stay', () => {
  const texts = sections({ overhead: [{ by_hand_us: 6, saving_off_us: 3, saving_on_us: 4 }] }, MACHINE, EARLIER);
  assert.deepEqual(Object.keys(texts).sort(), ['losses', 'machine', 'summary']);
  assert.equal(texts.machine, EARLIER.machine.replace('overhead 5\n', 'overhead 1'));
  const { rows } = readTable(texts.summary);
  assert.deepEqual(rows[0], KEPT_ROW);
  assert.deepEqual(rows.map((row) => row[4]), ['0.50', '2.00', '1.50']);
  assert.equal(texts.losses, '- Workloads when cold: `pad` 0.90\n- A naive MatMul kernel (ORT): 0.50');
});

test('the mean of the vision models needs all six, and takes no other', () => {
  const side = (time) => ({ first_ms: time, settled_ms: time, steady_ms: time, programs: 1, draws: 1 });
  const report = (names) => sections({
    models: [Object.fromEntries(names.map((name) => [name, { ours: side(1), cpu: side(1), release: side({ yunet: 64, oww_mel: 100 }[name] ?? 1) }]))],
  }, MACHINE, {});
  assert.deepEqual(readTable(report([...VISION_MODELS, 'oww_mel']).summary).rows.map((row) => row[4]), ['2.00', '2.00']);
  const partial = report(VISION_MODELS.slice(1));
  assert.equal(partial.summary, undefined);
  assert.match(partial.models, /Skipped: `ultraface`/);
});
