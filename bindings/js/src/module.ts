// The WebAssembly module. Its second part, with operators, graphs and models, is loaded on first use.
import { code } from 'embedded:kernels';
import { heap, wasm } from './heap.js';
import { fromStreams } from './streams.js';
import { webgl } from './webgl.js';

const PAGE_BYTES = 65536;
const LONGJMP = Symbol('longjmp');

async function inflate(base64: string): Promise<ArrayBuffer> {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Response(stream).arrayBuffer();
}

/** How Emscripten calls a function that may end with a longjmp. */
function invoke(index: number, ...rest: unknown[]): unknown {
  const stack = wasm.stackSave();
  try {
    return wasm.__indirect_function_table.get(index)(...rest);
  } catch (thrown) {
    wasm.stackRestore(stack);
    if (thrown !== LONGJMP) throw thrown;
    wasm.setThrew(1, 0);
    return 0;
  }
}

function growHeap(size: number): boolean {
  const now = wasm.memory.buffer.byteLength, needed = (size >>> 0) - now;
  for (const more of [Math.max(needed, now / 4), needed]) {
    try {
      wasm.memory.grow(Math.ceil(more / PAGE_BYTES));
      return true;
    } catch {
      // There may be room for less; and if not, malloc is to return NULL.
    }
  }
  return false;
}

let highWord = 0;

const system: WebAssembly.ModuleImports = {
  _emscripten_throw_longjmp() { throw LONGJMP; },
  emscripten_resize_heap: growHeap,
  getTempRet0: () => highWord,
  setTempRet0: (word: number) => { highWord = word; },
};

/** All else that it imports is for files, or stands in for the second part. */
function provide(_: unknown, name: string): WebAssembly.ImportValue {
  if (name.startsWith('invoke_')) return invoke;
  return system[name] ?? (() => { throw new Error(`fragkit's module lacks function ${name}`); });
}

/** A load that fails, as one over a network may, is tried again by the next call. */
function once(load: () => Promise<void>): () => Promise<void> {
  let loading: Promise<void> | undefined;
  return () => loading ??= load().catch(error => {
    loading = undefined;
    throw error;
  });
}

export const loadKernels = once(async () => {
  const env = new Proxy<WebAssembly.ModuleImports>({}, {get: provide});
  const {instance} = await WebAssembly.instantiate(fromStreams(await inflate(code)), {
    env, wasi_snapshot_preview1: env, placeholder: env, webgl, Math: Math as unknown as WebAssembly.ModuleImports,
  });
  Object.assign(wasm, instance.exports);
  wasm.__wasm_call_ctors();
});

export let hasGraphs = false;

export const loadGraphs = once(async () => {
  const part = await import('embedded:graphs');
  const [graphs, data] = await Promise.all([inflate(part.code), inflate(part.data)]);
  await WebAssembly.instantiate(fromStreams(graphs), {primary: wasm as unknown as WebAssembly.ModuleImports});
  // Each part's data has zeros where the other's lies.
  const memory = heap();
  new Uint8Array(data).forEach((byte, address) => { memory[address] |= byte; });
  hasGraphs = true;
});
