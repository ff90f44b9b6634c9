// Measures one side on a model of float32 that ../../models/oracle.py has prepared, from host to host and through its public API.
import {download, loadScript, median, npyData, repeat} from './common.js';
import {OPTIONS, warmUp} from './network.js';
import {scripts} from './ort.js';

const FEWEST_RUNS = 9;

// Each starts the driver, and returns what opens a model. That returns what runs it.
async function fragkit(inputs, outputs) {
  const {createDevice} = await import('/package/fragkit.js');
  const device = await createDevice();
  return async bytes => {
    const model = await device.model(bytes);
    return async () => {
      const results = await model.run(Object.fromEntries(inputs.map(({name, data}) => [name, data])));
      const arrays = await Promise.all(outputs.map(name => results[name].read()));
      results[Symbol.dispose]();
      return arrays;
    };
  };
}

async function reference(inputs, outputs, config) {
  for (const path of scripts) await loadScript(path);
  ort.env.webgl.pack = config === 'packed';
  await warmUp();
  return async bytes => {
    const session = await ort.InferenceSession.create(bytes, OPTIONS);
    return async () => {
      const results = await session.run(Object.fromEntries(inputs.map(({name, data, shape}) => [name, new ort.Tensor(data, shape)])));
      return outputs.map(name => results[name].data);
    };
  };
}

export async function measure(side, {inputs, outputs}, budgetMs) {
  const bytes = new Uint8Array(await download('model.onnx'));
  for (const [index, input] of inputs.entries()) input.data = new Float32Array(npyData(await download(`input_${index}.npy`)));
  const open = await (side === 'package' ? fragkit : reference)(inputs, outputs, side);

  let lastTick = performance.now(), longest = 0;
  const start = lastTick, tick = () => {
    longest = Math.max(longest, performance.now() - lastTick);
    lastTick = performance.now();
  };
  const ticking = setInterval(tick), run = await open(bytes);
  let results = await run();
  const firstMs = performance.now() - start;
  tick();
  clearInterval(ticking);

  const asLists = () => results.map(array => [...array]), first = asLists();
  const steady = await repeat(FEWEST_RUNS, budgetMs, async () => {
    const before = performance.now();
    results = await run();
    return performance.now() - before;
  });
  return {first_ms: firstMs, steady_ms: median(steady), longest_task_ms: longest, outputs: {first, last: asLists()}};
}
