import { perform } from './bridge.js';
import { kernelText, type KernelOptions } from './kernel.js';
import { loadKernels } from './module.js';
import type { TensorOptions } from './tensor.js';
import type { Layout, Shape, Storage, Target } from './values.js';

export interface InputSpec extends TensorOptions {
  shape: Shape;
  dtype?: 'float32' | 'int32';
}

/** `shape`, `layout` and `storage` are those of the outputs. */
export interface GenerateOptions extends KernelOptions, TensorOptions {
  inputs?: Readonly<Record<string, Shape | InputSpec>>;
  shape?: Shape;
  /** The default is es300, for WebGL 2. */
  target?: Target;
  /** The driver to tune for: its GL_RENDERER, or a name such as 'mali'. */
  renderer?: string;
  minify?: boolean;
  /** Sizes reach the shader in a uniform, so that one text serves most shapes. */
  uniformSizes?: boolean;
}

export interface TensorReflection {
  name: string;
  shape: number[];
  dtype: 'float32' | 'int32';
  layout: Layout;
  storage: Storage;
  /** The arguments of texImage2D, with GL's names for its constants. */
  texture: {target: string; width: number; height: number; internal_format: string; format: string; type: string};
}

export interface Uniform {
  name: string;
  /** Its name in the shader; null if it is never read. */
  uniform: string | null;
  /** As GLSL spells it, such as 'vec3'. */
  type: string;
  /** 0 if it is no array. */
  array_length: number;
  default: number[] | null;
}

/** A shader, and all that a runtime needs to draw with it: the JSON of `fragkit gen`. */
export interface Reflection {
  version: number;
  target: Target;
  vertex: string;
  fragment: string;
  attribute: {name: string; type: string; vertices: number[][]; primitive: string};
  viewport: number[];
  draws: {count: number; uniform: string | null};
  sizes: {uniform: string | null; values: number[]};
  discards: boolean;
  may_fault: boolean;
  texel_level: boolean;
  samplers: (TensorReflection & {uniform: string | null; sampling: Record<string, string>})[];
  outputs: (TensorReflection & {draw: number; attachment: number})[];
  uniforms: Uniform[];
}

/** Turns a kernel into a shader. It needs no WebGL, so it works in Node too. */
export async function generate(source: string, {inputs = {}, ...rest}: GenerateOptions = {}): Promise<Reflection> {
  await loadKernels();
  const specs = Object.entries(inputs).map(([name, input]) =>
    [name, Array.isArray(input) ? {shape: input} : input as InputSpec] as const);
  const each = (trait: keyof InputSpec, otherwise?: null) =>
    Object.fromEntries(specs.map(([name, spec]) => [name, (spec as InputSpec)?.[trait] ?? otherwise]));
  const [options, groups] = kernelText(source, rest);
  const [{value}] = perform('generate', undefined, options, {
    ...groups, inputs: each('shape', null), dtypes: each('dtype'), layouts: each('layout'), storages: each('storage'),
  });
  return JSON.parse(`${value}`);
}
