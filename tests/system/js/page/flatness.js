import { listening } from './spying.js';
import { equal, newContext, ok, SCALE } from './expect.js';

/** A copy of the package of its own, with the exports of its module. */
async function load() {
  const {instantiate} = WebAssembly;
  let wasm;
  WebAssembly.instantiate = async (...given) => {
    const result = await instantiate(...given);
    wasm ??= result.instance.exports;
    return result;
  };
  const device = await (await import('/node_modules/fragkit/dist/fragkit.js?own')).createDevice({gl: newContext(2)});
  WebAssembly.instantiate = instantiate;
  return {device, wasm};
}

export async function staysFlat(runs) {
  const ROUNDS = 20, LARGE = 1 << 24;
  const {device, wasm} = await load(), scale = device.kernel(SCALE), A = device.tensor([1, 2, 3]);
  const model = await device.model('/hues.onnx'), colours = {data: Float32Array.of(1, 0, 0), shape: [1, 3]};
  let objects = 0;

  async function round() {
    for (let k = 1; k < runs / ROUNDS; k++) scale.run({A, k}).dispose();
    const y = scale.run({A: Float32Array.of(1, 2, 3), k: 2}), {odds} = await model.run({colours});
    equal(await y.read(), [2, 4, 6]);
    y.dispose();
    odds.dispose();
  }

  // A large block goes after all the others, so its address tells how far they reach.
  async function measure() {
    await globalThis.gc({type: 'major', execution: 'async'});
    const end = wasm.malloc(LARGE), {textureBytes, pooledBytes, compiles} = device.stats;
    wasm.free(end);
    return {exact: {objects, end, textureBytes, pooledBytes, compiles}, script: performance.memory.usedJSHeapSize};
  }

  await listening(name => objects += /^(create|fence)/.test(name) - name.startsWith('delete'), async () => {
    await round();
    await round();
    await measure();
    const before = await measure();
    for (let i = 0; i < ROUNDS; i++) await round();
    const after = await measure();
    equal(after.exact, before.exact);
    ok(after.script - before.script < 4 * runs, `JavaScript's heap has grown by ${after.script - before.script} bytes`);
  });
  device.dispose();
}
