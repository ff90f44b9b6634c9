/// <reference lib="dom" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />
export { createDevice } from './device.js';
export type { Device, DeviceInfo, DeviceOptions, DeviceStats } from './device.js';
export { FragkitError } from './error.js';
export type { Status } from './error.js';
export { generate } from './generate.js';
export type { GenerateOptions, InputSpec, Reflection, TensorReflection, Uniform } from './generate.js';
export type { Graph, GraphOptions, PlanOptions, Value } from './graph.js';
export type { Kernel, KernelOptions, RunOptions } from './kernel.js';
export type { Model, ModelOptions, Port } from './model.js';
export type { Attributes, OpOptions } from './operator.js';
export type { Resource } from './resource.js';
export { Tensor } from './tensor.js';
export type { ShowOptions, TensorOptions, Tensors, TextureInfo } from './tensor.js';
export type {
  DType, HostArray, Layout, Numbers, Shape, ShapedArray, Storage, Target, TypedArray, Values,
} from './values.js';
