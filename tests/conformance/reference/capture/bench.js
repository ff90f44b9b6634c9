// Times the reference's GlslPreprocessor (constructor + preprocess()) on each verified case, in Node.
// It first checks that the manifest alone reproduces the shader recorded in the browser.
// Usage: node bench.js [--filter REGEX] [--warmup N] [--runs N] CAPTURE_DIR
import { parseArgs } from 'node:util';
import { loadPreprocessor } from './lib/bundle.js';
import { readCases } from './lib/cases.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    filter: { type: 'string', default: '' },
    warmup: { type: 'string', default: '20' },
    runs: { type: 'string', default: '51' },
  },
});

if (positionals.length !== 1) throw new Error('name one capture folder');

const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];
const createPreprocessor = await loadPreprocessor();
const cases = readCases(positionals[0]).filter(({ id }) => id.match(options.filter));
if (cases.length === 0) throw new Error('no case matches the filter');

function microseconds(testCase) {
  const start = process.hrtime.bigint();
  // V8 joins strings lazily. Measuring the bytes forces the join, as handing the text to GL would.
  Buffer.byteLength(createPreprocessor(testCase).preprocess());
  return Number(process.hrtime.bigint() - start) / 1000;
}

for (const testCase of cases) {
  if (createPreprocessor(testCase).preprocess() !== testCase.shader) {
    throw new Error(`${testCase.id}: the manifest does not reproduce reference.frag`);
  }
}
for (let i = 0; i < Number(options.warmup); i++) cases.forEach(microseconds);

const medians = cases.map((testCase) => {
  const time = median(Array.from({ length: Number(options.runs) }, () => microseconds(testCase)));
  console.log(`${testCase.id}\t${time.toFixed(1)}`);
  return time;
});
console.log(`median of ${cases.length} cases\t${median(medians).toFixed(1)} us`);
