import { createDevice } from 'fragkit';
import { equal, fails, newContext, ok, SCALE } from './expect.js';
import { callsDuring } from './spying.js';

const event = (target, name) => new Promise(resolve => target.addEventListener(name, resolve, {once: true}));
const pause = () => new Promise(resolve => setTimeout(resolve, 10));

export async function disposingFreesAtOnce(webgl) {
  const device = await createDevice({webgl}), scale = device.kernel(SCALE), A = device.tensor([1]);
  const y = scale.run({A, k: 2}), reading = y.read();
  y.dispose();
  y.dispose();
  A[Symbol.dispose]();
  equal([await reading, device.stats.textureBytes], [[2], 0]);
  await fails(y.read(), 'argument', /tensor has been disposed/);
  await fails(() => scale.run({A, k: 1}), 'argument', /tensor has been disposed/);

  const kept = device.tensor([1]), running = (await device.model('/hues.onnx')).run({colours: device.zeros([1, 3])});
  device.dispose();
  await fails(running, 'argument', /disposed/);
  await fails(kept.read(), 'argument', /device has been disposed/);
  await fails(() => device.zeros([1]), 'argument', /device has been disposed/);
  kept.dispose();
}

export async function aDisposedDeviceLeavesNothing(webgl) {
  const calls = await callsDuring(/^(create|delete|fence)/, async () => {
    const device = await createDevice({gl: newContext(webgl)}), model = await device.model('/hues.onnx');
    const {odds} = await model.run({colours: device.zeros([1, 3])}), reading = odds.read().catch(() => {});
    device.dispose();
    await reading;
  });
  for (const kind of ['Texture', 'Buffer', 'Framebuffer', 'Program', 'Shader', 'VertexArray', 'Sync']) {
    const count = pattern => calls.filter(name => new RegExp(`^(${pattern})${kind}$`).test(name)).length;
    equal([kind, count('create|fence')], [kind, count('delete')]);
  }
}

export async function theCollectorFreesWhatIsForgotten(webgl) {
  let device = await createDevice({webgl});
  const gl = device.canvas.getContext(webgl === 2 ? 'webgl2' : 'webgl');
  async function collectUntil(isDone, complaint) {
    for (let i = 0; i < 100 && !isDone(); i++) {
      await globalThis.gc({type: 'major', execution: 'async'});
      await pause();
    }
    ok(isDone(), complaint);
  }
  for (let i = 0; i < 10; i++) device.zeros([100]);
  await collectUntil(() => device.stats.textureBytes === 0, 'tensors stay');

  let survivor = device.tensor([7]);
  device = null;
  await globalThis.gc({type: 'major', execution: 'async'});
  await pause();
  equal(await survivor.read(), [7]);
  survivor = null;
  await collectUntil(() => gl.isContextLost() && !survivor, 'the context stays');
}

export async function aLostContextRejectsWhatIsPending(webgl) {
  const gl = newContext(webgl), device = await createDevice({gl}), losing = gl.getExtension('WEBGL_lose_context');
  const model = await device.model('/hues.onnx'), x = device.zeros([1, 3]);
  // A read on WebGL 1 is done at once.
  const pending = [model.run({colours: x}), device.finish(), ...webgl === 2 ? [x.read()] : []];
  gl.canvas.addEventListener('webglcontextlost', event => event.preventDefault());
  const lost = event(gl.canvas, 'webglcontextlost');
  losing.loseContext();
  await Promise.all(pending.map(promise => fails(promise, 'context-lost')));
  equal((await device.lost).status, 'context-lost');
  await fails(createDevice({gl}), 'context-lost');

  await lost;
  await pause();
  losing.restoreContext();
  await event(gl.canvas, 'webglcontextrestored');
  await fails(x.read(), 'context-lost');
  const next = await createDevice({gl});
  device.dispose();
  equal(await next.kernel(SCALE).run({A: Float32Array.of(2), k: 2}).read(), [4]);
  next.dispose();
}
