import * as fragkit from 'fragkit';
import * as basics from './basics.js';
import { sharedDevice } from './devices.js';
import { equal, fails, ok, SCALE } from './expect.js';

export const plainVectorAndScatterKernels = webgl => basics.kernels(fragkit, webgl);

export async function arraysOfEachTypeGoInAndOut(webgl) {
  const device = await sharedDevice(webgl);
  for (const Kind of [Float64Array, Int32Array, Int16Array, Uint16Array, Int8Array, Uint8Array]) {
    const tensor = device.tensor(Kind.of(9, 1, 2, 3, 4).subarray(1), [2, 2]), read = await tensor.read();
    equal([read, read.constructor.name], [[1, 2, 3, 4], Kind === Float64Array ? 'Float32Array' : 'Int32Array']);
  }
  equal(await device.tensor(BigInt64Array.of(-5n)).read(), [-5]);
  equal(await device.tensor([], [0, 3]).read(), []);
  equal(await device.tensor([7], []).read(), [7]);
  equal(await device.tensor([1.5, -2], [2], {storage: 'f16'}).read(), [1.5, -2]);
  const counts = device.zeros([2], {dtype: 'int32'}), before = counts.read();
  counts.write([3, 4]);
  equal([await before, await counts.read()], [[0, 0], [3, 4]]);

  // The module's memory has to grow for it.
  const large = Float32Array.from({length: 3 << 20}, (_, i) => i), tensor = device.tensor(large);
  ok((await tensor.read()).every((value, i) => value === i), 'a large tensor is changed');
  tensor.dispose();
}

export async function uniformsOfEachType(webgl) {
  const kernel = (await sharedDevice(webgl)).kernel(`
    uniform mat2 m; uniform ivec2 n; uniform bool negates; uniform float list[3];
    float process() { return (negates ? -1.0 : 1.0) * (m[1][0] + float(n.y) + list[2]); }`);
  const values = {m: [[1, 2], [3, 4]], n: [10, 20], negates: true, list: [100, 200, 300]};
  equal(await kernel.run(values, {shape: [1]}).read(), [-323]);
  await fails(() => kernel.run({...values, list: undefined}, {shape: [1]}), 'parameter', /list/);
  equal(kernel.prepare({}, {shape: [1]}).uniforms.map(({type}) => type), ['mat2', 'ivec2', 'bool', 'float']);
}

export async function severalOutputsAndExistingOnes(webgl) {
  const device = await sharedDevice(webgl), A = device.tensor([1.5, 2.5]);
  const parts = device.kernel('#include "half"\nvoid process(out float rest, out int whole) { rest = HALF; whole = int(A()) * N; }',
    {files: {half: '#define HALF fract(A())'}, defines: {N: 2}}).run({A});
  equal([await parts.rest.read(), await parts.whole.read(), Object.keys(parts)], [[0.5, 0.5], [2, 4], ['rest', 'whole']]);
  const into = device.zeros([4]);
  equal(device.kernel(SCALE).run({A, k: 2}, {into, at: 1}), undefined);
  equal(await into.read(), [0, 3, 5, 0]);
}

export async function errorsHaveAStatusAndAPlace(webgl) {
  const device = await sharedDevice(webgl);
  const error = await fails(() => device.kernel('// é\nfloat process() { return y; }', {name: 'mine'}).run({}, {shape: [1]}), 'type');
  equal([error instanceof fragkit.FragkitError, error.file, error.line, error.column], [true, 'mine', 2, 26]);
}

export async function aFaultRejectsTheNextRead(webgl) {
  const device = await sharedDevice(webgl);
  const gather = device.kernel('float process(int idx[1]) {\n  return A(I(idx[0]));\n}');
  const run = index => gather.run({A: Float32Array.of(5, 6), I: Int32Array.of(index)}, {shape: [1]});
  equal((await fails(run(2).read(), 'check')).line, 2);
  equal(await run(1).read(), [6]);
  run(-1);
  await fails(device.finish(), 'check');
}

export async function aFaultRejectsItsOwnResultThoughAnotherHearsOfItFirst(webgl) {
  const device = await sharedDevice(webgl);
  const gather = device.kernel('float process(int idx[1]) { return A(I(idx[0])); }');
  const run = (index, into) => gather.run({A: Float32Array.of(5, 6), I: Int32Array.of(index)}, into ? {into} : {shape: [1]});
  const earlier = run(0);
  await device.finish();
  const good = run(1), bad = run(2), unread = run(3);
  await Promise.all([fails(good.read(), 'check'), fails(bad.read(), 'check')]);
  await fails(unread.read(), 'check', /run it again/);
  equal(await earlier.read(), [5]);
  run(1, bad);
  unread.write([7]);
  equal([await bad.read(), await unread.read()], [[6], [7]]);
}

export async function listsAreTakenWholeOrRefused(webgl) {
  const device = await sharedDevice(webgl);
  await fails(() => device.tensor(new Array(3)), 'argument', /only numbers/);
  await fails(() => device.kernel(SCALE).run({A: Float32Array.of(1), k: Object.assign([], {1: 2})}), 'argument', /Undefined/);
  await fails(() => device.tensor([16777217], [1], {dtype: 'int64'}), 'argument', /float32 or int32/);
  await fails(() => device.tensor([1e300]), 'unsupported');
  await fails(device.op('Add', [device.tensor([1]), 1]), 'argument', /'1'.*typed array/);
}

export async function badArgumentsAreNamed(webgl) {
  const device = await sharedDevice(webgl), scale = device.kernel(SCALE), A = device.tensor([1]);
  await fails(() => device.tensor([1, 2, 3], [2, 2]), 'shape');
  await fails(() => device.tensor(new Uint32Array(1)), 'argument', /Uint32Array/);
  await fails(() => device.tensor(['1']), 'argument');
  await fails(() => device.tensor([1.5], [1], {dtype: 'int32'}), 'type');
  await fails(() => device.tensor(), 'argument');
  await fails(() => device.tensor('text'), 'argument');
  await fails(() => device.zeros([1.5]), 'argument', /shape/);
  await fails(() => device.zeros([1e5, 1e5]), 'limit');
  await fails(() => device.zeros([1], {layout: 'tiled'}), 'argument', /packed4/);
  await fails(() => device.kernel(), 'argument', /source/);
  await fails(() => scale.run({A, k: 1}, {shap: [1]}), 'argument', /shap/);
  await fails(() => scale.run({A, k: null}), 'argument', /'k'/);
  await fails(() => scale.run({A, k: [1, 'two']}), 'argument', /'k'/);
  await fails(() => scale.run({A: {data: new Float32Array(3), shape: [4]}, k: 1}), 'shape', /'A'/);
  await fails(() => scale.run({A, k: 1}, {into: A}), 'argument', /also input/);
  await fails(async () => scale.run({A: (await sharedDevice(3 - webgl)).tensor([1]), k: 1}), 'argument', /another device/);
  await fails(fragkit.createDevice({webgl: 3}), 'argument');
  await fails(fragkit.createDevice({gl: null}), 'argument');
  await fails(fragkit.createDevice({webgl, budget: 1}), 'argument', /budget/);
  equal(await scale.run({A, k: 4}).read(), [4]);
}

export async function limitsCanBeLowered(webgl) {
  const device = await fragkit.createDevice({webgl, drawBudget: 4, textureSize: 64});
  equal(device.info.textureSize, 64);
  const y = device.kernel('float process(int idx[1]) { return float(idx[0]); }').run({}, {shape: [16]});
  equal(await y.read(), [...Array(16).keys()]);
  ok(device.stats.draws >= 4, 'the run is not split');
  device.dispose();
}
