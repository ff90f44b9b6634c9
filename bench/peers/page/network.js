// Measures ONNX Runtime Web on the network of tests/conformance/onnx/mobilenet.py, from host to host and through its public API.
import {download, loadScript, median, npyData, repeat, sendTrace} from './common.js';
import {model} from './onnx.js';
import {scripts} from './ort.js';

export const OPTIONS = {executionProviders: ['webgl']};
const IMAGE_SHAPE = [1, 3, 224, 224];

let session, image, expected, firstMs;

const run = async () => Object.values(await session.run({image: new ort.Tensor(image, IMAGE_SHAPE)}))[0].data;

// The time from `start` to the end of a run, whose every logit must be within 1e-4 of the largest.
async function time(start = performance.now()) {
  const logits = await run(), elapsed = performance.now() - start;
  const tolerance = 1e-4 * Math.max(...expected.map(Math.abs));
  expected.forEach((value, i) => {
    if (!(Math.abs(logits[i] - value) <= tolerance)) throw new Error(`wrong result: element ${i} is ${logits[i]}, expected ${value}`);
  });
  return elapsed;
}

// Keeps the start of the context and of the driver out of the first result's time.
export async function warmUp() {
  const trivial = model([['Abs', ['a']]], {a: {shape: [1], data: Float32Array.of(1)}});
  await (await ort.InferenceSession.create(trivial, OPTIONS)).run({});
}

export async function prepare(name, workload, config) {
  for (const path of scripts) await loadScript(path);
  const bytes = new Uint8Array(await download('batch1.onnx'));
  image = new Float32Array(npyData(await download('image.npy')));
  expected = new Float64Array(npyData(await download('expected.npy')));
  ort.env.webgl.pack = config === 'packed';
  await warmUp();
  const start = performance.now();
  session = await ort.InferenceSession.create(bytes, OPTIONS);
  firstMs = await time(start);
}

export const screen = () => time();

export async function measure(budgetMs) {
  const steady = await repeat(3, budgetMs, time);
  return {steady_ms: median(steady), cold_ms: firstMs, ...await sendTrace(ort.env.webgl.context, run)};
}
