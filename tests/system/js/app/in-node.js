import assert from 'node:assert/strict';
import { createDevice, FragkitError, generate } from 'fragkit';

const source = 'uniform vec2 k; float process() { return k.x * A(); }';
const shader = await generate(source, {inputs: {A: [4, 4]}});
assert.match(shader.fragment, /^#version 300 es[^]*void main\(\)/);
assert.deepEqual([shader.outputs[0].shape, shader.uniforms[0].type], [[4, 4], 'vec2']);

const old = await generate('int process() { return A() + N; }',
  {inputs: {A: {shape: [2], dtype: 'int32'}}, defines: {N: 1}, target: 'es100'});
assert.deepEqual([old.target, old.outputs[0].dtype], ['es100', 'int32']);

await assert.rejects(generate('float process() {\n  return 1.0 +;\n}', {shape: [1], name: 'sum'}),
  error => error instanceof FragkitError && [error.status, error.file, error.line, error.column].join() === 'syntax,sum,2,15');
await assert.rejects(generate('#include "/etc/hostname"', {shape: [1]}), {status: 'file'});
await assert.rejects(generate(source, {inputs: {A: {}}}), {status: 'argument'});
await assert.rejects(generate(`float process() { return ${'('.repeat(100_000)}; }`, {shape: [1]}), {status: 'limit'});
await assert.rejects(createDevice(), {status: 'device'});
