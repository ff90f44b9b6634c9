import * as fragkit from 'fragkit';
import * as basics from './basics.js';
import { sharedDevice } from './devices.js';
import { close, equal, fails, ok, SCALE } from './expect.js';

export const aModelRuns = webgl => basics.models(fragkit, webgl);

export async function operatorsRun(webgl) {
  const device = await sharedDevice(webgl), x = device.tensor([1, 5, 3, 2], [2, 2]);
  equal(await (await device.op('Transpose', [x], {perm: [1, 0]})).read(), [1, 3, 5, 2]);
  equal(await (await device.op('Clip', [x, null, {data: Float32Array.of(2), shape: []}])).read(), [1, 2, 2, 2]);
  equal(await (await device.op('ArgMax', [x], {axis: 1})).read(), [1n, 0n]);
  const [, second] = await device.op('Split', [x], {axis: 0}, {outputs: 2});
  equal(await second.read(), [3, 2]);
  await fails(device.op('Rellu', [x]), 'unsupported', /Rellu/);
  await fails(device.op('Add', [x, new Float32Array(3)]), 'shape');
}

export async function aGraphJoinsOperatorsKernelsAndModels(webgl) {
  const device = await sharedDevice(webgl), graph = await device.graph();
  const scale = device.kernel(SCALE), model = await device.model('/hues.onnx');
  const colours = graph.kernel(scale, {A: graph.op('Relu', [graph.input('x', [1, 3])]), k: 0.5});
  graph.output({colours, odds: graph.model(model, {colours}).odds});
  scale.dispose();
  model.dispose();

  const x = {data: Float32Array.of(2, -1, 0), shape: [1, 3]}, runs = [graph.run({x}), graph.run({x, k: 3})];
  x.data.fill(9);
  const [first, second] = await Promise.all(runs);
  equal([await first.colours.read(), await second.colours.read()], [[1, 0, 0], [6, 0, 0]]);
  close(await first.odds.read(), [0.8, 0.1, 0.1], 1e-4);
  ok(/Softmax/.test(await graph.plan()), 'the plan lacks a node');
  await fails(graph.run({}), 'argument', /'x'/);
  await fails(() => graph.input('late', [1]), 'argument');
  graph.dispose();
}

export async function aModelBranchesAndLoopsOnItsData(webgl) {
  const device = await sharedDevice(webgl), model = await device.model(await fetch('/branches.onnx'));
  equal(model.inputs.map(({name, dtype, shape}) => [name, dtype, shape]), [['x', 'float32', ['n']], ['count', 'int64', []]]);
  const cases = [[[1, 2], 0, [4, 16]], [[5, 6], 1, [30, 36]], [[-1, 0.5], 2, [8, -4]], [[1, 2], 1, [8, 32]]];
  const outputs = await Promise.all(cases.map(([x, count]) => model.run({x: Float32Array.from(x), count})));
  for (const [i, [, , wanted]] of cases.entries()) equal(await outputs[i].y.read(), wanted);
  equal(await (await model.run({x: outputs[0].y, count: 0})).y.read(), [12, 48]);
  await fails(model.run({x: outputs[0].y}), 'argument', /count/);
  await fails(model.run({z: 1}), 'argument', /'z'/);
}

export async function aRunKeepsItsInputs(webgl) {
  const device = await sharedDevice(webgl), model = await device.model('/hues.onnx');
  const colours = device.tensor([0, 0, 1], [1, 3]), running = model.run({colours});
  await fails(() => colours.write([1, 0, 0]), 'argument', /under way/);
  colours.dispose();
  model.dispose();
  close(await (await running).odds.read(), [0.1, 0.1, 0.8], 1e-4);
}

export async function badModelsAreRefused(webgl) {
  const device = await sharedDevice(webgl);
  await fails(device.model(Uint8Array.of(1, 2, 3)), 'file');
  await fails(device.model(new ArrayBuffer(0)), 'file', /empty/);
  await fails(device.model('/missing.onnx'), 'file', /404/);
  await fails(device.model(7), 'argument');
}

/** The shape is read back at once, so Reshape hears of the fault while the model has not ended. */
export async function aFaultAlsoRejectsARunThatIsUnderWay(webgl) {
  const device = await sharedDevice(webgl), model = await device.model('/hues.onnx');
  const colours = device.zeros([37, 3]), odds = model.run({colours}).then(outputs => outputs.odds.read());
  device.kernel('float process() { return A(I()); }').run({A: Float32Array.of(5), I: Int32Array.of(2)}, {shape: [1]});
  const reshaped = device.op('Reshape', [colours, device.tensor(Int32Array.of(-1))]);
  await Promise.all([fails(reshaped, 'check'), fails(odds, 'check', /run it again/)]);
  equal((await (await model.run({colours})).odds.read()).length, colours.size);
}
