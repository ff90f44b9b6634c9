// Following the state of a page's own context, so that it can be restored without being asked for.
//
// Asking WebGL may wait for the GPU's process. So each setting is asked for once, and from then on
// the context's setters, which are wrapped here, say what it has become.
import type { Gl } from './context.js';
import { sizeOfImage } from './images.js';

const CLIP_ORIGIN = 0x935c, CLIP_DEPTH_MODE = 0x935d, VERTEX_ARRAY_BINDING = 0x85b5;
const UNITS_APART = 0x10000;

interface TextureNotes {
  parameters: Map<GLenum, number>;
  /** Its size and format, once it has been seen to get them. */
  definition?: string;
  version: number;
}

type Listener = (...given: never[]) => void;
type Methods = Record<string, (...given: unknown[]) => unknown>;

const wrapped = new WeakSet<object>();

/** Has each listener hear of the calls to the method of its name, if there is one. */
function listen(target: object | null, listeners: Record<string, Listener>): void {
  if (!target || wrapped.has(target)) return;
  wrapped.add(target);
  const methods = target as Methods;
  for (const [name, listener] of Object.entries(listeners)) {
    const method = methods[name];
    if (!method) continue;
    methods[name] = (...given) => {
      method.apply(target, given);
      listener(...given as never[]);
    };
  }
}

export class PageState {
  /** Asks WebGL itself, while the page's `getError` first gives the errors that were handed back. */
  readonly takeError: () => GLenum;
  readonly errors = new Set<GLenum>();

  readonly #gl: Gl;
  readonly #values = new Map<number, unknown>();
  readonly #textures = new WeakMap<WebGLTexture, TextureNotes>();
  #hasPausedFeedback = false;

  constructor(gl: Gl) {
    this.#gl = gl;
    this.takeError = gl.getError.bind(gl);
    gl.getError = () => {
      const [code] = this.errors;
      return this.errors.delete(code) ? code : this.takeError();
    };
    listen(gl, {...this.#settings(), ...this.#bindings(), ...this.#textureChanges(), ...this.#feedback()});
    for (const event of ['webglcontextlost', 'webglcontextrestored'])
      gl.canvas.addEventListener(event, () => this.#values.clear());
  }

  /** A context that is restored has new ones. */
  followExtensions(): void {
    listen(this.#gl.getExtension('OES_vertex_array_object'), {
      bindVertexArrayOES: this.#setter(VERTEX_ARRAY_BINDING),
      deleteVertexArrayOES: this.#unbind,
    });
    listen(this.#gl.getExtension('EXT_clip_control'), {
      clipControlEXT: this.#setter(CLIP_ORIGIN, CLIP_DEPTH_MODE),
    });
  }

  getParameter(name: GLenum): unknown {
    const gl = this.#gl, key = this.#key(name);
    // These tell of the framebuffer that is bound. All else that the library asks for is a limit, or
    // a setting that is followed.
    const isDerived = name === gl.IMPLEMENTATION_COLOR_READ_FORMAT ||
      name === gl.IMPLEMENTATION_COLOR_READ_TYPE || name === gl.RED_BITS;
    if (isDerived || !this.#values.has(key)) this.#values.set(key, gl.getParameter(name));
    return this.#values.get(key);
  }

  /** Of the bound texture. */
  getTexParameter(target: GLenum, name: GLenum): number {
    const parameters = this.#bound(target)?.parameters;
    const value = parameters?.get(name) ?? this.#gl.getTexParameter(target, name);
    parameters?.set(name, value);
    return value;
  }

  notesOn(texture: WebGLTexture): TextureNotes {
    if (!this.#textures.has(texture)) this.#textures.set(texture, {parameters: new Map(), version: 1});
    return this.#textures.get(texture)!;
  }

  #key(name: GLenum): number {
    const gl = this.#gl;
    const isOfUnit = name === gl.TEXTURE_BINDING_2D || name === gl.TEXTURE_BINDING_2D_ARRAY ||
      name === gl.SAMPLER_BINDING;
    return isOfUnit ? name + UNITS_APART * (this.getParameter(gl.ACTIVE_TEXTURE) as number) : name;
  }

  #bound(target: GLenum): TextureNotes | undefined {
    const gl = this.#gl, texture = target === gl.TEXTURE_2D && this.getParameter(gl.TEXTURE_BINDING_2D);
    return texture ? this.notesOn(texture) : undefined;
  }

  #set(name: GLenum, value: unknown): void {
    this.#values.set(this.#key(name), value);
  }

  /** For a call whose arguments are these settings. */
  #setter(...names: GLenum[]): Listener {
    return (...given: unknown[]) => names.forEach((name, i) => this.#set(name, given[i]));
  }

  readonly #unbind = (object: object | null): void => {
    for (const [key, value] of this.#values)
      if (value === object) this.#values.set(key, null);
  };

  #settings(): Record<string, Listener> {
    const gl = this.#gl, list = (name: GLenum) => (...given: unknown[]) => this.#set(name, given);
    const equations = this.#setter(gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA);
    const factors = this.#setter(gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA);
    return {
      activeTexture: this.#setter(gl.ACTIVE_TEXTURE),
      blendEquation: equation => equations(equation, equation),
      blendEquationSeparate: equations,
      blendFunc: (source, destination) => factors(source, destination, source, destination),
      blendFuncSeparate: factors,
      clearColor: list(gl.COLOR_CLEAR_VALUE),
      colorMask: (...given: unknown[]) => this.#set(gl.COLOR_WRITEMASK, given.map(Boolean)),
      disable: name => this.#set(name, false),
      enable: name => this.#set(name, true),
      frontFace: this.#setter(gl.FRONT_FACE),
      pixelStorei: (name, value) => this.#set(name, value),
      scissor: list(gl.SCISSOR_BOX),
      viewport: list(gl.VIEWPORT),
    };
  }

  #bindings(): Record<string, Listener> {
    const gl = this.#gl, unbind = this.#unbind;
    const bindings: Record<GLenum, GLenum[] | undefined> = {
      [gl.ARRAY_BUFFER]: [gl.ARRAY_BUFFER_BINDING],
      [gl.PIXEL_PACK_BUFFER]: [gl.PIXEL_PACK_BUFFER_BINDING],
      [gl.PIXEL_UNPACK_BUFFER]: [gl.PIXEL_UNPACK_BUFFER_BINDING],
      [gl.FRAMEBUFFER]: [gl.FRAMEBUFFER_BINDING, gl.READ_FRAMEBUFFER_BINDING],
      [gl.DRAW_FRAMEBUFFER]: [gl.FRAMEBUFFER_BINDING],
      [gl.READ_FRAMEBUFFER]: [gl.READ_FRAMEBUFFER_BINDING],
      [gl.TEXTURE_2D]: [gl.TEXTURE_BINDING_2D],
      [gl.TEXTURE_2D_ARRAY]: [gl.TEXTURE_BINDING_2D_ARRAY],
    };
    const bind = (target: GLenum, object: unknown) =>
      bindings[target]?.forEach(name => this.#set(name, object));
    return {
      bindBuffer: bind,
      bindFramebuffer: bind,
      bindTexture: bind,
      bindSampler: (unit: number, sampler) =>
        this.#values.set(gl.SAMPLER_BINDING + UNITS_APART * (gl.TEXTURE0 + unit), sampler),
      bindVertexArray: this.#setter(VERTEX_ARRAY_BINDING),
      useProgram: this.#setter(gl.CURRENT_PROGRAM),
      deleteBuffer: unbind,
      deleteFramebuffer: unbind,
      // A program stays in use, but could not be put back in use.
      deleteProgram: unbind,
      deleteSampler: unbind,
      deleteVertexArray: unbind,
      deleteTexture: (texture: WebGLTexture | null) => {
        unbind(texture);
        if (texture) this.notesOn(texture).version++;
      },
    };
  }

  #textureChanges(): Record<string, Listener> {
    const define = (target: GLenum, ...traits: unknown[]) => {
      const notes = this.#bound(target), definition = traits.join();
      if (!notes || notes.definition === definition) return;
      notes.definition = definition;
      notes.version++;
    };
    const setParameter = (target: GLenum, name: GLenum, value: number) =>
      this.#bound(target)?.parameters.set(name, value);
    return {
      texParameterf: setParameter,
      texParameteri: setParameter,
      texStorage2D: define,
      copyTexImage2D: (target, level, format, _x, _y, width, height) =>
        level || define(target, format, width, height),
      compressedTexImage2D: (target, level, format) => level || define(target, format),
      texImage2D: (target: GLenum, level: number, format: GLenum, ...rest: unknown[]) => {
        if (level) return;
        if (rest.length === 3) define(target, format, rest[1], sizeOfImage(rest[2] as TexImageSource));
        else define(target, format, rest[4], rest[1], rest[0]);
      },
    };
  }

  #feedback(): Record<string, Listener> {
    const {TRANSFORM_FEEDBACK_ACTIVE: ACTIVE, TRANSFORM_FEEDBACK_PAUSED: PAUSED} = this.#gl;
    const become = (isActive: boolean, isPaused: boolean) => () => {
      this.#values.set(ACTIVE, isActive).set(PAUSED, isPaused);
      this.#hasPausedFeedback ||= isPaused;
    };
    return {
      beginTransformFeedback: become(true, false),
      pauseTransformFeedback: become(true, true),
      resumeTransformFeedback: become(true, false),
      endTransformFeedback: become(false, false),
      // Only one that was paused can be active when it is bound.
      bindTransformFeedback: () => {
        if (this.#hasPausedFeedback) [ACTIVE, PAUSED].forEach(name => this.#values.delete(name));
      },
    };
  }
}

const states = new WeakMap<Gl, PageState>();

/** All the devices on a context share the one. */
export function trackState(gl: Gl): PageState {
  const state = states.get(gl) ?? new PageState(gl);
  states.set(gl, state);
  state.followExtensions();
  return state;
}
