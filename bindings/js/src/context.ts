// A device's WebGL context, and the numbers by which the library knows its objects.
import { FragkitError } from './error.js';
import type { Handle } from './resource.js';
import { trackState, type PageState } from './tracking.js';
import { until } from './turns.js';

/** A context of version 1 lacks some of it. */
export type Gl = WebGL2RenderingContext;

/** What version 1 has in extensions. */
type Extended = Pick<Gl,
  'createVertexArray' | 'bindVertexArray' | 'deleteVertexArray' | 'drawBuffers' | 'vertexAttribDivisor'>;

function extend(gl: WebGLRenderingContext): Extended {
  const arrays = gl.getExtension('OES_vertex_array_object')!;
  const buffers = gl.getExtension('WEBGL_draw_buffers')!;
  const instances = gl.getExtension('ANGLE_instanced_arrays')!;
  return {
    createVertexArray: () => arrays.createVertexArrayOES(),
    bindVertexArray: array => arrays.bindVertexArrayOES(array),
    deleteVertexArray: array => arrays.deleteVertexArrayOES(array),
    drawBuffers: list => buffers.drawBuffersWEBGL(list),
    vertexAttribDivisor: (index, divisor) => instances.vertexAttribDivisorANGLE(index, divisor),
  };
}

/** Whose the context and its canvas are. */
export type Ownership = 'ours' | 'on the page\'s canvas' | 'the page\'s';

export const contexts = new Map<number, Context>();
let lastNumber = 0;

export class Context {
  readonly number = ++lastNumber;
  readonly version: 1 | 2;
  readonly extended: Extended;
  readonly clipControl: {clipControlEXT(origin: GLenum, depth: GLenum): void} | null;
  /** Only of a context that is the page's. */
  readonly page?: PageState;
  readonly handles = new Set<Handle>();
  /** Programs that the browser may still be compiling. */
  readonly linking = new Set<WebGLProgram>();
  readonly lost: Promise<FragkitError>;
  isDisposed = false;

  readonly #parallel: KHR_parallel_shader_compile | null;
  readonly #ours = new Map<number, object>();
  readonly #pages = new Map<number, WeakRef<object>>();
  readonly #names = new WeakMap<object, number>();
  readonly #collector = new FinalizationRegistry<number>(name => this.#pages.delete(name));
  #lastName = 0;
  #wasLost = false;
  #noteLoss!: () => void;

  constructor(readonly gl: Gl, readonly ownership: Ownership) {
    this.version = 'fenceSync' in gl ? 2 : 1;
    this.page = ownership === 'the page\'s' ? trackState(gl) : undefined;
    this.extended = this.version === 2 ? gl : extend(gl);
    this.clipControl = gl.getExtension('EXT_clip_control');
    this.#parallel = gl.getExtension('KHR_parallel_shader_compile');
    this.lost = new Promise(resolve => {
      this.#noteLoss = () => {
        this.#wasLost = true;
        resolve(new FragkitError('context-lost', 'the WebGL context is lost; create a new device'));
      };
    });
    gl.canvas.addEventListener('webglcontextlost', this.#noteLoss);
    contexts.set(this.number, this);
  }

  /** For good, since a context that is restored has none of our objects. */
  get isLost(): boolean {
    if (this.gl.isContextLost()) this.#noteLoss();
    return this.#wasLost;
  }

  checkIsShared(): void {
    if (!this.page)
      throw new FragkitError('argument', 'contexts share no textures, so create the device with the page\'s `gl`');
  }

  /** A page may have only a few contexts, and one that is merely dropped counts until collected. */
  close(): void {
    if (!contexts.delete(this.number)) return;
    this.gl.canvas.removeEventListener('webglcontextlost', this.#noteLoss);
    if (this.ownership === 'ours') this.gl.getExtension('WEBGL_lose_context')?.loseContext();
  }

  /** Until the browser has done all that it has been given. WebGL 1 tells only of compiling. */
  async catchUp(): Promise<void> {
    const {gl} = this, parallel = this.#parallel;
    const fence = this.version === 2 && gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    const isLinked = (program: WebGLProgram) =>
      !parallel || gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR);
    gl.flush();
    await until(() => this.isDisposed || this.isLost || ([...this.linking].every(isLinked) &&
      !(fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED)));
    if (fence && !this.#wasLost) gl.deleteSync(fence);
  }

  /** Names an object that the library has made. */
  add(object: object | null): number {
    if (!object) return 0;
    this.#ours.set(++this.#lastName, object);
    this.#names.set(object, this.#lastName);
    return this.#lastName;
  }

  remove(name: number): object | null {
    const object = this.get(name);
    this.#ours.delete(name);
    return object;
  }

  owns(name: number): boolean {
    return this.#ours.has(name);
  }

  get(name: number): object | null {
    return this.#ours.get(name) ?? this.#pages.get(name)?.deref() ?? null;
  }

  /** One that the page has made gets a name, which does not keep it alive. */
  nameOf(object: object): number {
    if (!this.#names.has(object)) {
      this.#names.set(object, ++this.#lastName);
      this.#pages.set(this.#lastName, new WeakRef(object));
      this.#collector.register(object, this.#lastName);
    }
    return this.#names.get(object)!;
  }
}
