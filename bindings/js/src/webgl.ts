// What the module imports: the GL functions of wasm/driver_webgl.c, and those of wasm/page.h.
import { contexts, type Context, type Gl } from './context.js';
import { floats, heap, ints, readText, uints, writeText } from './heap.js';

const UNMASKED_VENDOR = 0x9245, UNMASKED_RENDERER = 0x9246;

/** Every argument of an import is a number. */
type Imports = Record<string, (...numbers: number[]) => unknown>;
type Methods = Record<string, (...given: unknown[]) => unknown>;

let context: Context, gl: Gl;

/** For the operation that creates a device. Every later one says which context it needs. */
export function makeCurrent(next: Context): void {
  context = next;
  gl = next.gl;
}

/** What `uploadImage` takes, and what it has failed with: no exception may pass through C. */
export const upload: {image?: TexImageSource; failure?: unknown} = {};

const get = (name: number) => context.get(name)!;
const method = (name: string) => name[0].toLowerCase() + name.slice(1);

const own: Imports = {
  enter(number) {
    makeCurrent(contexts.get(number)!);
    return !context.isLost;
  },
  close: number => contexts.get(number)!.close(),
  current: () => context.number,
  version: () => context.version,
  enableExtension: name => gl.getExtension(readText(name)) !== null,
  copyString(name, size, text) {
    const unmasked = name === gl.VENDOR ? UNMASKED_VENDOR : UNMASKED_RENDERER;
    writeText(gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info') ? unmasked : name) ?? '', size, text);
  },
  isLost: () => context.isLost,
  giveError: code => context.page?.errors.add(code) !== undefined,
  textureVersion: name => context.page!.notesOn(get(name)).version,
  uploadImage() {
    try {
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, upload.image!);
    } catch (error) {
      upload.failure = error;
    }
  },
  seconds: () => performance.now() / 1000,
};

// Calls that take only numbers -------------------------------------------------------------------

const plain: Imports = Object.fromEntries([
  'ActiveTexture', 'BlendEquation', 'BlendEquationSeparate', 'BlendFuncSeparate',
  'CheckFramebufferStatus', 'Clear', 'ClearColor', 'ColorMask', 'CopyTexSubImage2D', 'Disable',
  'DisableVertexAttribArray', 'DrawArrays', 'Enable', 'EnableVertexAttribArray', 'Finish', 'Flush',
  'FrontFace', 'PauseTransformFeedback', 'PixelStorei', 'ReadBuffer', 'ResumeTransformFeedback',
  'Scissor', 'TexParameterf', 'TexParameteri', 'VertexAttribPointer', 'Viewport',
].map(name => {
  const key = method(name);
  return [name, (...given) => (gl as unknown as Methods)[key](...given)];
}));

// Objects ----------------------------------------------------------------------------------------

const generate = (create: () => object | null) => (count: number, names: number) =>
  ints(names, count).set(Array.from({length: count}, () => context.add(create())));

const destroy = (remove: (object: object | null) => void) => (count: number, names: number) =>
  ints(names, count).forEach(name => remove(context.remove(name)));

const objects: Imports = {
  GenBuffers: generate(() => gl.createBuffer()),
  GenFramebuffers: generate(() => gl.createFramebuffer()),
  GenTextures: generate(() => gl.createTexture()),
  GenVertexArrays: generate(() => context.extended.createVertexArray()),
  DeleteBuffers: destroy(buffer => gl.deleteBuffer(buffer)),
  DeleteFramebuffers: destroy(framebuffer => gl.deleteFramebuffer(framebuffer)),
  DeleteTextures: destroy(texture => gl.deleteTexture(texture)),
  DeleteVertexArrays: destroy(array => context.extended.deleteVertexArray(array)),
  BindFramebuffer: (target, name) => gl.bindFramebuffer(target, get(name)),
  BindSampler: (unit, name) => gl.bindSampler(unit, get(name)),
  BindTexture: (target, name) => gl.bindTexture(target, get(name)),
  BindVertexArray: name => context.extended.bindVertexArray(get(name)),
  IsFramebuffer: name => gl.isFramebuffer(get(name)),
  IsTexture: name => gl.isTexture(get(name)),
  FramebufferTexture2D: (target, attachment, kind, name, level) =>
    gl.framebufferTexture2D(target, attachment, kind, get(name), level),
  FramebufferTextureLayer: (target, attachment, name, level, layer) =>
    gl.framebufferTextureLayer(target, attachment, get(name), level, layer),
  DrawBuffers: (count, list) => context.extended.drawBuffers([...uints(list, count)]),
  VertexAttribDivisor: (index, divisor) => context.extended.vertexAttribDivisor(index, divisor),
  ClipControl: (origin, depth) => context.clipControl?.clipControlEXT(origin, depth),
  FenceSync: (condition, flags) => context.add(gl.fenceSync(condition, flags)),
  DeleteSync: name => gl.deleteSync(context.remove(name)),
};

// Programs ---------------------------------------------------------------------------------------

/** By program, the names of its uniforms' locations. */
const locations = new WeakMap<WebGLProgram, Map<string, number>>();

const programs: Imports = {
  CreateShader: stage => context.add(gl.createShader(stage)),
  ShaderSource: (name, _count, texts) => name && gl.shaderSource(get(name), readText(uints(texts, 1)[0])),
  CompileShader: name => name && gl.compileShader(get(name)),
  DeleteShader: name => gl.deleteShader(context.remove(name)),
  IsShader: name => gl.isShader(get(name)),
  CreateProgram() {
    const program = gl.createProgram();
    if (program) locations.set(program, new Map());
    return context.add(program);
  },
  // A context that has just been lost may create nothing, and WebGL throws if it is given null.
  AttachShader: (name, shader) => name && shader && gl.attachShader(get(name), get(shader)),
  BindAttribLocation: (name, index, text) => name && gl.bindAttribLocation(get(name), index, readText(text)),
  LinkProgram(name) {
    if (!name) return;
    gl.linkProgram(get(name));
    context.linking.add(get(name));
  },
  UseProgram: name => gl.useProgram(get(name)),
  DeleteProgram(name) {
    locations.get(get(name))?.forEach(location => context.remove(location));
    context.linking.delete(get(name));
    gl.deleteProgram(context.remove(name));
  },
  GetUniformLocation(name, text) {
    const known = locations.get(get(name)), uniform = readText(text);
    if (known && !known.has(uniform)) known.set(uniform, context.add(gl.getUniformLocation(get(name), uniform)));
    return known?.get(uniform) || -1;
  },
  GetShaderiv: (name, what, to) => store(ints, to, name && gl.getShaderParameter(get(name), what)),
  GetProgramiv(name, what, to) {
    context.linking.delete(get(name));
    store(ints, to, name && gl.getProgramParameter(get(name), what));
  },
  GetShaderInfoLog: (name, size, _length, to) => name && writeText(gl.getShaderInfoLog(get(name)) ?? '', size, to),
  GetProgramInfoLog: (name, size, _length, to) => name && writeText(gl.getProgramInfoLog(get(name)) ?? '', size, to),
  Uniform1i: (location, x) => gl.uniform1i(get(location), x),
  Uniform1f: (location, x) => gl.uniform1f(get(location), x),
  Uniform3f: (location, x, y, z) => gl.uniform3f(get(location), x, y, z),
  Uniform4f: (location, x, y, z, w) => gl.uniform4f(get(location), x, y, z, w),
};

for (const rows of [1, 2, 3, 4]) {
  for (const [suffix, view] of [['fv', floats], ['iv', ints], ['uiv', uints]] as const) {
    const name = `Uniform${rows}${suffix}`, key = method(name);
    programs[name] = (location, count, at) =>
      (gl as unknown as Methods)[key](get(location), view(at, count * rows));
  }
  for (const columns of rows > 1 ? [2, 3, 4] : []) {
    const name = `UniformMatrix${columns}${columns === rows ? '' : `x${rows}`}fv`, key = method(name);
    programs[name] = (location, count, _transposes, at) =>
      (gl as unknown as Methods)[key](get(location), false, floats(at, count * columns * rows));
  }
}

// Transfers --------------------------------------------------------------------------------------

/** WebGL takes as much as it needs of an array, which must be of the texels' type. */
function texels(type: GLenum, at: number, count = 0): ArrayBufferView {
  const View = type === gl.FLOAT ? Float32Array : type === gl.INT ? Int32Array :
    type === gl.UNSIGNED_BYTE ? Uint8Array : Uint16Array;
  const {buffer} = heap(), size = View.BYTES_PER_ELEMENT, MOST_CHANNELS = 4;
  if (at % size === 0) return new View(buffer, at);
  // A model's weights lie wherever its file has them.
  const length = Math.min(count * MOST_CHANNELS, Math.floor((buffer.byteLength - at) / size));
  return new View(buffer.slice(at, at + length * size));
}

/** While one of the library's is bound, a read's pointer is an offset in it. */
let readsToBuffer = false;

const transfers: Imports = {
  BindBuffer(target, name) {
    if (target === gl.PIXEL_PACK_BUFFER) readsToBuffer = context.owns(name);
    gl.bindBuffer(target, get(name));
  },
  BufferData(target, size, at, usage) {
    if (at) gl.bufferData(target, heap().subarray(at, at + size), usage);
    else gl.bufferData(target, size, usage);
  },
  GetBufferSubData: (target, offset, size, at) => gl.getBufferSubData(target, offset, heap().subarray(at, at + size)),
  ClearBufferfv: (buffer, index, at) => gl.clearBufferfv(buffer, index, floats(at, 4)),
  ClearBufferiv: (buffer, index, at) => gl.clearBufferiv(buffer, index, ints(at, 4)),
  TexImage2D: (target, level, internal, width, height, border, format, type, at) =>
    gl.texImage2D(target, level, internal, width, height, border, format, type,
      at ? texels(type, at, width * height) : null),
  TexImage3D: (target, level, internal, width, height, depth, border, format, type, at) =>
    gl.texImage3D(target, level, internal, width, height, depth, border, format, type,
      at ? texels(type, at, width * height * depth) : null),
  TexSubImage2D: (target, level, x, y, width, height, format, type, at) =>
    gl.texSubImage2D(target, level, x, y, width, height, format, type, texels(type, at, width * height)),
  TexSubImage3D: (target, level, x, y, z, width, height, depth, format, type, at) =>
    gl.texSubImage3D(target, level, x, y, z, width, height, depth, format, type, texels(type, at, width * height * depth)),
  ReadPixels(x, y, width, height, format, type, at) {
    if (readsToBuffer) gl.readPixels(x, y, width, height, format, type, at);
    else gl.readPixels(x, y, width, height, format, type, texels(type, at));
  },
};

// Queries ----------------------------------------------------------------------------------------

/** An answer of WebGL's, as the numbers that GL would give. */
function store(view: typeof ints | typeof floats, at: number, answer: unknown): void {
  const isList = Array.isArray(answer) || ArrayBuffer.isView(answer);
  const numbers = Array.from(isList ? answer as unknown[] : [answer], item =>
    item && typeof item === 'object' ? context.nameOf(item) : Number(item ?? 0));
  view(at, numbers.length).set(numbers);
}

const parameter = (name: GLenum) => (context.page ?? gl).getParameter(name);

const queries: Imports = {
  GetError: () => context.page ? context.page.takeError() : gl.getError(),
  IsEnabled: name => Boolean(parameter(name)),
  GetIntegerv: (name, to) => store(ints, to, parameter(name)),
  GetFloatv: (name, to) => store(floats, to, parameter(name)),
  GetTexParameterfv: (target, name, to) => store(floats, to, (context.page ?? gl).getTexParameter(target, name)),
  GetFramebufferAttachmentParameteriv: (target, attachment, name, to) =>
    store(ints, to, gl.getFramebufferAttachmentParameter(target, attachment, name)),
  GetVertexAttribiv: (index, name, to) => store(ints, to, gl.getVertexAttrib(index, name)),
  GetVertexAttribPointerv: (index, name, to) => store(ints, to, gl.getVertexAttribOffset(index, name)),
  GetSynciv: (name, what, _size, _length, to) => store(ints, to, gl.getSyncParameter(get(name), what)),
  GetShaderPrecisionFormat(stage, type, range, precision) {
    const format = gl.getShaderPrecisionFormat(stage, type);
    store(ints, range, [format?.rangeMin, format?.rangeMax]);
    store(ints, precision, format?.precision);
  },
};

export const webgl: Imports = {...own, ...plain, ...objects, ...programs, ...transfers, ...queries};
