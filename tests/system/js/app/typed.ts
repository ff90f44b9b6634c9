// It is only type-checked.
import { createDevice, FragkitError, generate, type Tensor, type Tensors, type Value } from 'fragkit';

using device = await createDevice({gl: document.createElement('canvas').getContext('webgl2')!});
using x = device.tensor(new Float32Array([1, 2, 3]), [3]);
const y: Tensor = device.kernel('').run({A: x, k: 2, on: true, m: [[1, 0], [0, 1]]});
const floats: Float32Array = await y.read();
const ints: Int32Array = await y.read<Int32Array>();
using both = device.kernel<Tensors<'low' | 'high'>>('').run({A: floats, B: {data: ints, shape: [3]}});
new ImageData(await both.low.readPixels(), 3);
device.tensor(document.createElement('video'), {channels: 3}).show();

const graph = await device.graph();
const halves: Value[] = graph.op('Split', [graph.input('x', [4])], {}, {outputs: 2});
graph.output({y: halves[0]});
const outputs: Tensors = await (await device.model('model.onnx')).run({input: await device.op('Relu', [x])});
const {fragment}: {fragment: string} = await generate('', {inputs: {A: outputs.y.shape}});
const error: FragkitError = await device.lost;
console.log(fragment, error.status === 'context-lost', error.line + error.column);

// @ts-expect-error: no such layout
device.zeros([1], {layout: 'tiled'});
// @ts-expect-error: text is no value
device.kernel('').run({A: 'x'});
// @ts-expect-error: it has no such output
both.middle.dispose();
