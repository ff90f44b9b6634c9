// What a caller can give for a tensor or a uniform.
import type { Tensor } from './tensor.js';

export type Shape = readonly number[];

/** On the device every float is a float32, and all else an int32. */
export type DType =
  | 'float32' | 'int32' | 'int64' | 'bool' | 'float16' | 'float64'
  | 'int8' | 'uint8' | 'int16' | 'uint16';

/** How elements lie in a texture. With `image`, a tensor [H, W, C] has a pixel in each texel. */
export type Layout = 'auto' | 'unpacked' | 'packed' | 'packed4' | 'image';
export type Storage = 'auto' | 'f32' | 'f16' | 'f32-in-rgba8' | 'unorm8' | 'u8' | 'i8';
export type Target = 'es100' | 'es300' | 'gl330';

export type TypedArray =
  | Float32Array | Float64Array | Int32Array | BigInt64Array
  | Int16Array | Uint16Array | Int8Array | Uint8Array;

/** Row-major elements. */
export interface ShapedArray {
  readonly data: TypedArray;
  readonly shape: Shape;
  /** For the two types that have no array of their own: in a Uint8Array, or a Uint16Array. */
  readonly dtype?: 'bool' | 'float16';
}

/** A bare typed array has one axis. */
export type HostArray = TypedArray | ShapedArray;

/** A uniform's value. Matrices go column by column. */
export type Numbers = number | boolean | readonly Numbers[];

/** By name. Tensors and arrays are inputs, and numbers are uniforms. */
export type Values = Readonly<Record<string, Tensor | HostArray | Numbers>>;

/** @internal */
export const ARRAYS = {
  float32: Float32Array, float64: Float64Array, int32: Int32Array, int64: BigInt64Array,
  int16: Int16Array, uint16: Uint16Array, int8: Int8Array, uint8: Uint8Array,
  bool: Uint8Array, float16: Uint16Array,
} as const;

/** @internal It goes by name, since an array from another frame has other classes. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

/** @internal */
export function isShaped(value: unknown): value is ShapedArray {
  return ArrayBuffer.isView((value as ShapedArray | undefined)?.data) &&
    Array.isArray((value as ShapedArray).shape);
}

/** @internal Unlike `flat`, it keeps a hole, as undefined. */
export function flatten(list: readonly unknown[], items: unknown[] = []): unknown[] {
  for (const item of list) {
    if (Array.isArray(item)) flatten(item, items);
    else items.push(item);
  }
  return items;
}
