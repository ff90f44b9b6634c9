// What must not hold up the page.
import { callsDuring, listening } from './spying.js';
import { createDevice } from 'fragkit';
import { sharedDevice } from './devices.js';
import { equal, HISTOGRAM, newContext, ok, SCALE } from './expect.js';

/** Every call that gives an answer of GL's, or waits for it. The browser knows of a loss by itself. */
const QUERIES = /^(get|is(?!ContextLost)|check|readPixels|finish|clientWait)/;

const COMPLETION_STATUS = 0x91b1;

async function runsAskNothing(device, extra = () => {}) {
  const scale = device.kernel(SCALE), histogram = device.kernel(HISTOGRAM), model = await device.model('/hues.onnx');
  const graph = await device.graph(), image = device.tensor(new ImageData(2, 2));
  graph.output({y: graph.op('Softmax', [graph.kernel(scale, {A: graph.input('x', [3]), k: 1})])});
  async function frame(k) {
    extra(scale);
    image.write(new ImageData(2, 2));
    scale.run({A: image, k}).show();
    histogram.run({A: Float32Array.of(0.1 * k)});
    await graph.run({x: Float32Array.of(1, 2, k), k});
    await model.run({colours: device.tensor([k, 0, 0], [1, 3])});
    await device.op('Relu', [image]);
    return scale.run({A: Float32Array.of(3), k});
  }
  await frame(1);
  let last;
  equal(await callsDuring(QUERIES, async () => { for (const k of [2, 3]) last = await frame(k); }), []);
  equal(await last.read(), [9]);
}

export const aLaterRunMakesNoQuery = async webgl => runsAskNothing(await sharedDevice(webgl));

export async function norOnThePagesContext(webgl) {
  const gl = newContext(webgl), device = await createDevice({gl}), texture = gl.createTexture();
  function upload() {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, new ImageData(2, 2));
    gl.viewport(0, 0, 1, 1);
    gl.enable(gl.BLEND);
  }
  upload();
  const A = device.tensor(texture, [2, 2, 4]);
  await runsAskNothing(device, scale => {
    upload();
    scale.run({A, k: 1});
  });
  device.dispose();
}

/** WebGL 1 has neither buffers to read into nor fences. */
export async function aReadWaitsForAFence(webgl) {
  if (webgl === 1) return;
  const device = await sharedDevice(webgl), y = device.kernel(SCALE).run({A: Float32Array.of(3), k: 2}), calls = [];
  await y.read();
  await listening((name, given) => QUERIES.test(name) && calls.push(name === 'readPixels' ? typeof given[6] : name), () => y.read());
  equal(calls.filter((name, i) => name !== calls[i - 1]), ['number', 'getSyncParameter', 'getBufferSubData', 'getError']);
}

/** Those of the questions that follow such a call in the same task, and so would wait for it. */
async function askedTooSoon(call, question, work) {
  const early = [];
  let isFresh = false, count = 0;
  await listening((name, given) => {
    if (name === question && isFresh && given[1] !== COMPLETION_STATUS) early.push(name);
    if (name !== call) return;
    isFresh = true;
    count++;
    queueMicrotask(() => { isFresh = false; });
  }, work);
  ok(count > 0, `there is no ${call}`);
  return early;
}

export async function aModelCompilesAndBranchesBetweenTurns(webgl) {
  const device = await createDevice({webgl});
  const hues = await device.model('/hues.onnx'), branches = await device.model('/branches.onnx');
  await device.op('Abs', [device.zeros([1])]); // for the probes
  equal(await askedTooSoon('linkProgram', 'getProgramParameter',
    () => hues.run({colours: {data: Float32Array.of(1, 0, 0), shape: [1, 3]}})), []);

  const branch = () => branches.run({x: Float32Array.of(1, 2), count: 0});
  await branch();
  equal(await askedTooSoon('drawArrays', 'readPixels', branch), []);
  device.dispose();
}
