// Runs ONNX test models through the reference and stores each program it draws as a case.
// Usage: node capture.js [--out DIR] [--mode MODE]... [--filter REGEX] SUITE_DIR...
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { MODES, withReference } from './lib/browser.js';
import { referenceVersion } from './lib/bundle.js';
import { writeCase, writeJson } from './lib/cases.js';

const { values: options, positionals: suites } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: 'string', default: 'out' },
    mode: { type: 'string', multiple: true, default: Object.keys(MODES) },
    filter: { type: 'string', default: '' },
  },
});

function listModels(suiteFolder) {
  const suite = path.basename(suiteFolder);
  return fs.readdirSync(suiteFolder).sort()
    .map((name) => ({ suite, name, folder: path.join(suiteFolder, name) }))
    .filter(({ name, folder }) => name.match(options.filter) && fs.existsSync(path.join(folder, 'model.onnx')));
}

function readModel(folder) {
  const series = (stem) => {
    const file = (i) => path.join(folder, 'test_data_set_0', `${stem}_${i}.pb`);
    const tensors = [];
    while (fs.existsSync(file(tensors.length))) tensors.push(fs.readFileSync(file(tensors.length), 'base64'));
    return tensors;
  };
  const model = fs.readFileSync(path.join(folder, 'model.onnx'), 'base64');
  return { model, inputs: series('input'), outputs: series('output') };
}

function printSummary(mode, results) {
  const cases = new Set(results.flatMap((result) => result.cases));
  console.log(`${mode}: ${cases.size} cases`);
  for (const suite of new Set(results.map((result) => result.suite))) {
    const counts = { pass: 0, mismatch: 0, error: 0, unsupported: 0 };
    for (const result of results) if (result.suite === suite) counts[result.status]++;
    console.log(`  ${suite}: ${Object.entries(counts).map(([status, n]) => `${n} ${status}`).join(', ')}`);
  }
}

async function runModel(call, { suite, name, folder }) {
  const { status, error, programs } = await call('runModel', readModel(folder));
  const store = (list) => list.map((program) => writeCase(options.out, program));
  return {
    suite, name, error,
    status: error?.startsWith('cannot resolve operator') ? 'unsupported' : status,
    cases: store(programs.filter((program) => !program.error)),
    rejected: store(programs.filter((program) => program.error)),
  };
}

const captureMode = (mode, models) => withReference(mode, async (call, device) => {
  const results = [];
  for (const model of models) results.push(await runModel(call, model));
  writeJson(path.join(options.out, `${mode}.json`), { referenceVersion, mode, ...device, models: results });
  printSummary(mode, results);
  return results;
});

const models = suites.flatMap(listModels);
if (models.length === 0) throw new Error('no model was found');
fs.mkdirSync(options.out, { recursive: true });

// A browser keeps about one core busy, so the modes run side by side.
const results = (await Promise.all(options.mode.map((mode) => captureMode(mode, models)))).flat();

// Cases that took part in a correct final result. Any other case may show a defect of the reference.
const verified = new Set(results.filter(({ status }) => status === 'pass').flatMap(({ cases }) => cases));
fs.writeFileSync(path.join(options.out, 'verified.txt'), [...verified].sort().map((id) => `${id}\n`).join(''));
