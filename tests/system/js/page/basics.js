// What must work however the package is loaded. It is passed in, since a worker has no import map.
import { close, equal, HISTOGRAM, SCALE } from './expect.js';

export async function kernels({createDevice, generate}, webgl) {
  const device = await createDevice({webgl});
  equal(device.info.webgl, webgl);
  const y = device.kernel(SCALE).run({A: device.tensor(new Float32Array([1, 2, 3]), [3]), k: 2});
  equal([await y.read(), y.shape], [[2, 4, 6], [3]]);

  const turn = device.kernel('vec3 process(int idx[2]) { return A().zxy; }');
  equal(await turn.run({A: device.tensor([1, 2, 3, 4, 5, 6], [1, 2, 3])}).read(), [3, 1, 2, 6, 4, 5]);
  equal(await device.kernel(HISTOGRAM).run({A: Float32Array.of(0.1, 0.6, 0.7, 0.9)}).read(), [1, 0, 2, 1]);
  equal((await generate(SCALE, {inputs: {A: [4, 4]}})).fragment.includes('void main()'), true);
  device.dispose();
}

/** Its odds are in proportion to 8 to the power of each channel. */
export async function models({createDevice}, webgl) {
  const device = await createDevice({webgl});
  const model = await device.model(await (await fetch('/hues.onnx')).arrayBuffer());
  const {odds} = await model.run({colours: device.tensor([1, 0, 0, 0, 1, 1], [2, 3])});
  close(await odds.read(), [0.8, 0.1, 0.1, 1 / 17, 8 / 17, 8 / 17], 1e-4);
  device.dispose();
}

export function askWorker(worker, webgl) {
  worker.postMessage(webgl);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({data}) => data ? reject(new Error(data)) : resolve();
    worker.onerror = ({message}) => reject(new Error(message));
  }).finally(() => worker.terminate());
}

export function answerPage(fragkit) {
  self.onmessage = async ({data: webgl}) => {
    try {
      await kernels(fragkit, webgl);
      await models(fragkit, webgl);
      const canvas = new OffscreenCanvas(1, 1), device = await fragkit.createDevice({webgl, canvas});
      device.tensor(Uint8ClampedArray.of(9, 200), [1, 2]).show();
      const copy = new OffscreenCanvas(2, 1).getContext('2d');
      copy.drawImage(canvas, 0, 0);
      equal(copy.getImageData(0, 0, 2, 1).data, [9, 9, 9, 255, 200, 200, 200, 255]);
      self.postMessage('');
    } catch (error) {
      self.postMessage(error.stack);
    }
  };
}
