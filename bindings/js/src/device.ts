import { byName, perform } from './bridge.js';
import { Context, type Gl } from './context.js';
import { FragkitError } from './error.js';
import { Graph, type GraphOptions } from './graph.js';
import { isImage, sizeOfImage } from './images.js';
import { Kernel, kernelText, type KernelOptions } from './kernel.js';
import { Model, type ModelOptions } from './model.js';
import { hasGraphs, loadGraphs, loadKernels } from './module.js';
import { operatorAttributes, operatorInputs, type Attributes, type OpOptions } from './operator.js';
import { borrowing, snapshot } from './pending.js';
import { Handle, Resource } from './resource.js';
import { hostSide, Tensor, type TensorOptions } from './tensor.js';
import { classOf, type HostArray, type Shape, type Storage, type Target, type TypedArray } from './values.js';
import { makeCurrent } from './webgl.js';

type Canvas = HTMLCanvasElement | OffscreenCanvas;
type KernelDType = {dtype?: 'float32' | 'int32'};

export interface DeviceOptions {
  /** The page's own context. Its state is kept, and textures can be shared with it. */
  gl?: WebGL2RenderingContext | WebGLRenderingContext;
  /** Or a canvas with no context yet, for the device alone to show pictures on. */
  canvas?: Canvas;
  /** The default is 2, or else 1. */
  webgl?: 1 | 2;
  powerPreference?: WebGLPowerPreference;
  /** Lowers the limit on the iterations of all the loops of one fragment together. */
  loopIterations?: number;
  /** Lowers the limit on the side of a texture. */
  textureSize?: number;
  /** The most output elements in one draw. A larger run is split, and each part is waited for. */
  drawBudget?: number;
  /** The driver to tune for, in place of the one that the browser names. */
  renderer?: string;
}

export interface DeviceInfo {
  webgl: 1 | 2;
  vendor: string;
  renderer: string;
  target: Target;
  /** What `auto` means for floats. */
  storage: Storage;
  textureSize: number;
}

/** Totals since the device was made; but the last two are the bytes in use, and those kept for reuse. */
export interface DeviceStats {
  compiles: number;
  draws: number;
  texturesCreated: number;
  bytesUploaded: number;
  bytesRead: number;
  textureBytes: number;
  pooledBytes: number;
}

function bytesOf(source: ArrayBuffer | Uint8Array): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (classOf(source) === 'ArrayBuffer') return new Uint8Array(source);
  throw new FragkitError('argument', `a model's bytes are needed, but a ${classOf(source)} is given`);
}

async function download(source: string | URL | Response | Blob): Promise<ArrayBuffer> {
  const response = typeof source === 'string' || source instanceof URL ? await fetch(source) : source;
  if ('ok' in response && !response.ok)
    throw new FragkitError('file', `${response.url} cannot be fetched: status ${response.status}`);
  return response.arrayBuffer();
}

/** A WebGL context, with all that fragkit keeps in it. Disposing it disposes all of that. */
export class Device extends Resource {
  readonly info: Readonly<DeviceInfo>;
  /** Where `tensor.show` draws. */
  readonly canvas: Canvas;
  /** Resolves if the context is lost. All calls then fail, and a new device is needed. */
  readonly lost: Promise<FragkitError>;
  readonly #context: Context;

  /** @internal */
  constructor(handle: Handle) {
    super(handle);
    const context = this.#context = handle.context;
    this.info = {...byName<DeviceInfo>(perform('device_describe', handle)), webgl: context.version};
    this.canvas = context.gl.canvas;
    this.lost = context.lost;
    perform('device_go_remote', handle);
  }

  get stats(): DeviceStats {
    return byName(perform('device_count', this.handle));
  }

  /**
   * From row-major elements; one axis if there is no shape. Floats become float32, and integers int32.
   * A Uint8ClampedArray holds pixels, and gives floats from 0 to 1.
   */
  tensor(data: TypedArray | Uint8ClampedArray, shape?: Shape, options?: TensorOptions): Tensor;
  tensor(data: readonly number[], shape?: Shape, options?: TensorOptions & KernelDType): Tensor;
  /** From an image, a canvas or a video's frame: [H, W, channels], from 0 to 1. The default is RGBA. */
  tensor(image: TexImageSource, options?: {channels?: 1 | 2 | 3 | 4}): Tensor;
  /** In a texture of the page's own context, which is used in place and never deleted. */
  tensor(texture: WebGLTexture, shape: Shape, options?: TensorOptions & KernelDType): Tensor;
  tensor(source: object, shape?: Shape | {channels?: number}, options: TensorOptions & KernelDType = {}): Tensor {
    if (isImage(source)) return this.#fromImage(source, shape as {channels?: number});
    if (classOf(source) === 'WebGLTexture') {
      this.#context.checkIsShared();
      const texture = this.#context.nameOf(source);
      return Object.assign(this.#create('tensor_create', {...options, shape, texture}), {adopted: source});
    }
    if (source === undefined) throw new FragkitError('argument', 'a tensor needs data');
    const {dtype, ...rest} = options;
    if (Array.isArray(source) && ![undefined, 'float32', 'int32'].includes(dtype))
      throw new FragkitError('argument', `'dtype' is '${dtype}', but a tensor is float32 or int32`);
    return this.#create('tensor_create',
      {...(Array.isArray(source) ? rest : options), shape, ...hostSide(source as TypedArray, dtype)});
  }

  zeros(shape: Shape, options: TensorOptions & KernelDType = {}): Tensor {
    return this.#create('tensor_create', {...options, shape});
  }

  kernel<Output extends Disposable = Tensor>(source: string, options: KernelOptions = {}): Kernel<Output> {
    const [{object}] = perform('kernel_create', this.handle, ...kernelText(source, options));
    return new Kernel(new Handle(object, 'kernel', this.#context));
  }

  /** Runs one of ONNX's operators. It plans anew each time, so use a graph for work that repeats. */
  op(type: string, inputs: readonly (Tensor | HostArray | null)[], attributes: Attributes, options: OpOptions & GraphOptions & {outputs: number}): Promise<Tensor[]>;
  op(type: string, inputs: readonly (Tensor | HostArray | null)[], attributes?: Attributes, options?: OpOptions & GraphOptions): Promise<Tensor>;
  op(type: string, inputs: readonly unknown[], attributes: Attributes = {}, options: OpOptions = {}): Promise<Tensor | Tensor[]> {
    return borrowing(this, operatorInputs(inputs), async (self, lent) => {
      const groups = {inputs: hasGraphs ? lent : snapshot(lent), attributes: snapshot(operatorAttributes(attributes))};
      if (!hasGraphs) await loadGraphs();
      const outputs = perform('op_run', self, {...options, type}, groups)
        .map(({object}) => new Tensor(object, this.#context));
      return options.outputs ? outputs : outputs[0];
    });
  }

  async graph(options: GraphOptions = {}): Promise<Graph> {
    await loadGraphs();
    return new Graph(new Handle(perform('graph_create', this.handle, options)[0].object, 'graph', this.#context));
  }

  /** Loads an ONNX model from its bytes, or fetches it. It rejects, with a list, what is not supported. */
  async model(source: ArrayBuffer | Uint8Array | string | URL | Response | Blob, {files = {}, ...options}: ModelOptions = {}): Promise<Model> {
    const isElsewhere = ['String', 'URL', 'Response', 'Blob', 'File'].includes(classOf(source));
    // What is waited for would leave the caller time to change its bytes.
    const waits = isElsewhere || !hasGraphs;
    const take = (given: ArrayBuffer | Uint8Array) => waits ? bytesOf(given).slice() : bytesOf(given);
    const groups = {files: Object.fromEntries(Object.entries(files).map(([name, file]) => [name, take(file)]))};
    const given = isElsewhere ? download(source as Blob).then(bytesOf) : take(source as Uint8Array);
    const [data] = waits ? await Promise.all([given, loadGraphs()]) : [given];
    const [{object}] = perform('model_load', this.handle, {...options, data}, groups);
    return new Model(new Handle(object, 'model', this.#context));
  }

  /** Resolves once every run so far is complete. Like a read, it rejects if one had a fault. */
  async finish(): Promise<void> {
    await borrowing(this, {}, async self => {
      await this.#context.catchUp();
      perform('device_finish', self);
    });
  }

  /** Calls that are under way reject. */
  override dispose(): void {
    this.#context.isDisposed = true;
    for (const handle of this.#context.handles) handle.release();
    super.dispose();
  }

  #create(operation: string, options: object): Tensor {
    return new Tensor(perform(operation, this.handle, options)[0].object, this.#context);
  }

  #fromImage(image: TexImageSource, options: {channels?: number} = {}): Tensor {
    const size = sizeOfImage(image), {channels = 4, ...rest} = options;
    if (size.includes(0)) throw new FragkitError('argument', 'the image has no pixels; wait until it has loaded');
    const tensor = this.#create('image_create', {...rest, shape: [...size, channels]});
    try {
      tensor.write(image);
    } catch (error) {
      tensor.dispose();
      throw error;
    }
    return tensor;
  }
}

function createCanvas(): Canvas | undefined {
  if (typeof document !== 'undefined') return Object.assign(document.createElement('canvas'), {width: 1, height: 1});
  return typeof OffscreenCanvas === 'undefined' ? undefined : new OffscreenCanvas(1, 1);
}

function openContext({gl, canvas, webgl, powerPreference}: DeviceOptions): Context {
  if (webgl !== undefined && webgl !== 1 && webgl !== 2) throw new FragkitError('argument', '\'webgl\' must be 1 or 2');
  if (gl !== undefined) {
    if (!gl?.isContextLost || canvas || (webgl && webgl !== ('fenceSync' in gl ? 2 : 1)))
      throw new FragkitError('argument', '\'gl\' must be a WebGL context, of version `webgl` if that is given, with no `canvas`');
    return new Context(gl as Gl, 'the page\'s');
  }
  const surface = (canvas ?? createCanvas()) as HTMLCanvasElement | undefined;
  const attributes = {antialias: false, depth: false, premultipliedAlpha: false, preserveDrawingBuffer: true, powerPreference};
  const own = (webgl !== 1 && surface?.getContext('webgl2', attributes)) ||
    (webgl !== 2 && surface?.getContext('webgl', attributes));
  if (!own) throw new FragkitError('device', `there is no WebGL${webgl ? ` ${webgl}` : ''} here`);
  return new Context(own as Gl, canvas ? 'on the page\'s canvas' : 'ours');
}

export async function createDevice({gl, canvas, webgl, powerPreference, ...limits}: DeviceOptions = {}): Promise<Device> {
  await loadKernels();
  const context = openContext({gl, canvas, webgl, powerPreference});
  makeCurrent(context);
  try {
    // A canvas that is given may have had a device before, so its state cannot be taken for granted.
    const options = {...limits, isHosts: context.ownership !== 'ours', hostManagesState: !context.page};
    return new Device(new Handle(perform('device_create', undefined, options)[0].object, 'device', context));
  } catch (error) {
    for (const handle of context.handles) handle.release();
    context.close();
    throw error;
  }
}
