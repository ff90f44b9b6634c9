import { createDevice } from 'fragkit';
import { close, equal } from './expect.js';

export async function run(webgl) {
  const device = await createDevice({webgl}), model = await device.model('/yunet.onnx');
  const image = new Float32Array(await (await fetch('/image.bin')).arrayBuffer());
  const expected = await (await fetch('/expected.json')).json();
  const outputs = await model.run({[model.inputs[0].name]: image});
  equal(Object.keys(outputs), Object.keys(expected));
  for (const [name, {shape, data}] of Object.entries(expected)) {
    equal(outputs[name].shape, shape);
    close(await outputs[name].read(), data, 1e-3 * data.reduce((most, x) => Math.max(most, Math.abs(x)), 0));
  }
  device.dispose();
}
