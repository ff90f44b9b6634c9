// Times ultraface through the npm package, ONNX Runtime Web and the C library. See README.md.
import {execFileSync} from 'node:child_process';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {parseArgs} from 'node:util';
import {ENV, openBrowser} from './browser.js';

const inCheckout = name => fileURLToPath(new URL(`../../${name}`, import.meta.url));
const defaults = {
  models: process.env.FRAGKIT_MODELS_DIR ?? inCheckout('build-onnx/models'),
  build: inCheckout('build'),
  package: inCheckout('build-web/package'),
  budget: '3000',
  chromium: '/usr/bin/chromium',
};
const {values: options} = parseArgs({
  options: Object.fromEntries(Object.entries(defaults).map(([name, value]) => [name, {type: 'string', default: value}])),
});

// A browser for each, so that none finds a program that another has compiled.
async function inBrowser(side) {
  const browser = await openBrowser(options.chromium, options.models, path.join(options.package, 'dist'));
  try {
    return await (await browser.openPage('ultraface')).call('measure', side, Number(options.budget));
  } finally {
    await browser.close();
  }
}

const natively = () => JSON.parse(execFileSync(path.join(options.build, 'bin', 'time-model'),
  [path.join(options.models, 'ultraface.onnx'), options.budget], {env: ENV}));

const ours = await inBrowser('fragkit'), native = natively();
const references = {packed: await inBrowser('packed'), unpacked: await inBrowser('unpacked')};
for (const [name, {outputs}] of Object.entries(references)) {
  for (const [output, wanted] of Object.entries(outputs)) {
    const tolerance = 1e-3 * Math.max(...wanted.map(Math.abs));
    if (!wanted.every((value, i) => Math.abs(ours.outputs[output][i] - value) <= tolerance))
      throw new Error(`the package and ONNX Runtime Web (${name}) disagree on ${output}`);
  }
}

const row = ({steady_ms, first_ms, longest_task_ms}) =>
  Object.fromEntries(Object.entries({steady_ms, first_ms, longest_task_ms}).filter(([, ms]) => ms).map(([name, ms]) => [name, Number(ms.toFixed(1))]));
console.table({
  'the package': row(ours), 'the C library': row(native),
  'ONNX Runtime Web, packed': row(references.packed), 'ONNX Runtime Web, unpacked': row(references.unpacked),
});
const best = figure => Math.min(...Object.values(references).map(result => result[figure]));
console.log(`ONNX Runtime Web at its best takes ${(best('steady_ms') / ours.steady_ms).toFixed(2)} times as long, ` +
  `and ${(best('first_ms') / ours.first_ms).toFixed(2)} times to its first result.`);
console.log(`The package takes ${(ours.steady_ms / native.steady_ms).toFixed(2)} times as long as the C library.`);
