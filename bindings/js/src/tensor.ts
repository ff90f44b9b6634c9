import { byName, perform, Room, type Result } from './bridge.js';
import type { Context } from './context.js';
import { FragkitError } from './error.js';
import { allocate, heap, readText, wasm } from './heap.js';
import { isImage, sizeOfImage, uploadable } from './images.js';
import { DISPOSE, Handle, Resource } from './resource.js';
import { until } from './turns.js';
import {
  ARRAYS, classOf, flatten, type DType, type Layout, type Shape, type Storage, type TypedArray,
} from './values.js';
import { upload } from './webgl.js';

export interface TensorOptions {
  layout?: Layout;
  storage?: Storage;
}

/** Outputs by name. `using` disposes them all. */
export type Tensors<Name extends string = string> = Record<Name, Tensor> & Disposable;

/** How a tensor lies in its texture. Row 0 of a picture is the texture's first. */
export interface TextureInfo {
  texture: WebGLTexture;
  width: number;
  height: number;
  /** Such as RGBA8 or RGBA32F. */
  format: string;
  layout: Layout;
  storage: Storage;
}

export interface ShowOptions {
  /** One of the page's, in place of the canvas. It needs a `width` and a `height`. */
  framebuffer?: WebGLFramebuffer;
  /** The rectangle to fill, from the lower left. It is the whole canvas if none is given. */
  x?: number;
  y?: number;
  width?: number;
  height?: number;
}

/** @internal Of a tensor, or a value of a graph. */
export function describe(pointer: number): {shape: Shape; dtype: DType} {
  const shape = Array.from({length: wasm.fk_object_rank(pointer)}, (_, axis) => wasm.fk_object_size(pointer, axis));
  return {shape: Object.freeze(shape), dtype: readText(wasm.fk_object_type(pointer)) as DType};
}

/** @internal The option of an operation that takes these elements or pixels. */
export function hostSide(array: TypedArray | Uint8ClampedArray | readonly number[], dtype?: DType): object {
  if (Array.isArray(array)) {
    const numbers = flatten(array);
    if (!numbers.every(item => typeof item === 'number'))
      throw new FragkitError('argument', 'a list for a tensor must have only numbers');
    if (dtype !== 'int32') return {data: Float64Array.from(numbers)};
    if (!numbers.every(item => item === (item | 0)))
      throw new FragkitError('type', 'a list for an int32 tensor must have only whole numbers of 32 bits');
    return {data: Int32Array.from(numbers)};
  }
  if (classOf(array) !== 'Uint8ClampedArray') return {data: array};
  const {buffer, byteOffset, length} = array as Uint8ClampedArray;
  return {pixels: new Uint8Array(buffer, byteOffset, length)};
}

/** An array of numbers on a device. It is made by `device.tensor`, or by a run. */
export class Tensor extends Resource {
  readonly shape: Shape;
  readonly dtype: DType;
  /** @internal The page's texture, if it lies in one, is kept alive. */
  adopted?: WebGLTexture;

  /** @internal */
  constructor(pointer: number, context: Context) {
    super(new Handle(pointer, 'tensor', context));
    ({shape: this.shape, dtype: this.dtype} = describe(pointer));
  }

  /** The number of elements. */
  get size(): number {
    return this.shape.reduce((count, size) => count * size, 1);
  }

  /**
   * The elements, row-major, as they are after the runs so far. The array is of the tensor's dtype;
   * float16 comes as float32, and bool as uint8. It rejects if one of those runs had a fault.
   */
  async read<Array extends TypedArray = Float32Array<ArrayBuffer>>(): Promise<Array> {
    const dtype = this.dtype === 'float16' ? 'float32' : this.dtype;
    return new ARRAYS[dtype](await this.#read('data', dtype)) as Array;
  }

  /** A picture's elements, from 0 to 1, as bytes. A picture is [H, W], or [H, W, C] with C up to 4. */
  async readPixels(): Promise<Uint8ClampedArray<ArrayBuffer>> {
    return new Uint8ClampedArray(await this.#read('pixels', 'uint8'));
  }

  async #read(option: 'data' | 'pixels', dtype: DType): Promise<ArrayBuffer> {
    const {context} = this.handle, size = this.size * ARRAYS[dtype].BYTES_PER_ELEMENT;
    const [{object}] = perform('read_begin', this.handle, {asPixels: option === 'pixels'});
    const read = new Handle(object, 'read', context);
    let pointer = 0;
    try {
      await until(() => perform('read_poll', read)[0].value === 1);
      pointer = allocate(size);
      perform('read_finish', read, {[option]: new Room(pointer, dtype, this.shape)});
      return heap().buffer.slice(pointer, pointer + size);
    } finally {
      wasm.free(pointer);
      read.release();
    }
  }

  /** @internal A run that is under way may not have read it yet. */
  get writableHandle(): Handle {
    if (this.handle.loans)
      throw new FragkitError('argument', 'the tensor is an input of a run that is under way; await that first');
    return this.handle;
  }

  /** Replaces the elements. A tensor that was made from an image takes another of the same size. */
  write(source: TypedArray | Uint8ClampedArray | readonly number[] | TexImageSource): void {
    if (!isImage(source)) {
      perform('tensor_write', this.writableHandle, hostSide(source, this.dtype));
      return;
    }
    const size = sizeOfImage(source);
    if (size.some((side, axis) => side !== this.shape[axis]))
      throw new FragkitError('shape', `the image is [${size}], but the tensor is [${this.shape}]`);
    try {
      upload.image = uploadable(source);
      perform('image_write', this.writableHandle);
      if (upload.failure)
        throw new FragkitError('argument', `WebGL refuses the image: ${(upload.failure as Error).message}`);
    } finally {
      upload.image = upload.failure = undefined;
    }
  }

  /**
   * Draws a picture, with no read-back: on the device's canvas, or on another with a 2D context.
   * Unless a rectangle is given or the context is the page's, the canvas takes the picture's size.
   */
  show(where: ShowOptions | HTMLCanvasElement | OffscreenCanvas = {}): void {
    const {context} = this.handle, {gl} = context;
    if ('getContext' in where) {
      if (where === gl.canvas) this.show();
      else this.#copyTo(where);
      return;
    }
    const {framebuffer, ...box} = where;
    if (!framebuffer && box.width === undefined && box.height === undefined) {
      if (!context.page && this.shape.length > 1) resize(gl.canvas, this.shape);
      if (!context.page && !context.isLost && gl.drawingBufferWidth < gl.canvas.width)
        throw new FragkitError('limit', `the browser gives a canvas of [${this.shape.slice(0, 2)}] only ` +
          `[${gl.drawingBufferHeight},${gl.drawingBufferWidth}] pixels`);
      Object.assign(box, {width: gl.drawingBufferWidth, height: gl.drawingBufferHeight});
    }
    if (framebuffer && (classOf(framebuffer) !== 'WebGLFramebuffer' || !box.width))
      throw new FragkitError('argument', '\'framebuffer\' must be a WebGLFramebuffer, and needs a width and a height');
    perform('tensor_show', this.handle, {...box, framebuffer: framebuffer && context.nameOf(framebuffer)});
  }

  #copyTo(canvas: HTMLCanvasElement | OffscreenCanvas): void {
    const {context} = this.handle;
    const target = !context.page && (canvas as HTMLCanvasElement).getContext('2d');
    if (!target)
      throw new FragkitError('argument', context.page
        ? 'a device on the page\'s context shows only on the canvas of that'
        : 'the canvas has a context that is not a 2D one');
    this.show();
    resize(canvas, this.shape);
    target.clearRect(0, 0, canvas.width, canvas.height);
    target.drawImage(context.gl.canvas, 0, 0);
  }

  /** The tensor's own texture, for the page to sample. It lasts as long as the tensor. */
  texture(): TextureInfo {
    const {context} = this.handle;
    context.checkIsShared();
    const texture = context.get(+perform('tensor_texture', this.handle)[0].value)!;
    return {...byName<TextureInfo>(perform('tensor_describe', this.handle)), texture};
  }
}

/** Setting a size clears the canvas and allocates it anew, even if it is the same. */
function resize(canvas: HTMLCanvasElement | OffscreenCanvas, [height, width]: Shape): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
}

/** @internal */
export function tensorsByName(results: Result[], context: Context): Tensors {
  const entries = results.map(({name, object}) => [name, new Tensor(object, context)] as const);
  const dispose = () => entries.forEach(([, tensor]) => tensor.dispose());
  return Object.defineProperty(Object.fromEntries(entries), DISPOSE, {value: dispose}) as Tensors;
}
