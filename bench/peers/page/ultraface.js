// Measures one side on ultraface, from host to host and through its public API.
import {loadScript, median, renderer, repeat} from './common.js';
import {scripts} from './ort.js';

const SHAPE = [1, 3, 240, 320];
const image = Float32Array.from({length: 3 * 240 * 320}, (_, i) => Math.sin(0.37 * i));

// Each loads its script, and returns what opens a model. That returns what runs it.
async function fragkit() {
  const {createDevice} = await import('/package/fragkit.js');
  return async bytes => {
    const model = await (await createDevice()).model(bytes);
    return async () => {
      const outputs = await model.run({input: image});
      const [scores, boxes] = await Promise.all([outputs.scores.read(), outputs.boxes.read()]);
      outputs[Symbol.dispose]();
      return {scores, boxes};
    };
  };
}

async function reference(config) {
  for (const path of scripts) await loadScript(path);
  ort.env.webgl.pack = config === 'packed';
  return async bytes => {
    const session = await ort.InferenceSession.create(bytes, {executionProviders: ['webgl']});
    return async () => {
      const {scores, boxes} = await session.run({input: new ort.Tensor(image, SHAPE)});
      return {scores: scores.data, boxes: boxes.data};
    };
  };
}

export async function measure(side, budgetMs) {
  const bytes = new Uint8Array(await (await fetch('/model/ultraface.onnx')).arrayBuffer());
  const open = await (side === 'fragkit' ? fragkit() : reference(side));
  renderer(); // starts the driver

  let last = performance.now(), longest = 0;
  const start = last, tick = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const ticking = setInterval(tick), run = await open(bytes), outputs = await run();
  const firstMs = performance.now() - start;
  tick();
  clearInterval(ticking);

  const steady = await repeat(5, budgetMs, async () => {
    const before = performance.now();
    await run();
    return performance.now() - before;
  });
  return {
    steady_ms: median(steady), first_ms: firstMs, longest_task_ms: longest,
    outputs: {scores: [...outputs.scores], boxes: [...outputs.boxes]},
  };
}
