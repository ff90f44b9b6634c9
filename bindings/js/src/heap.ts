// The module's exports and its memory.
import { FragkitError } from './error.js';

type Export = (...numbers: number[]) => number;

interface Exports extends Record<`fk_${string}`, Export> {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  __wasm_call_ctors: Export;
  malloc: Export;
  free: Export;
  setThrew: Export;
  stackSave: Export;
  stackRestore: Export;
}

/** Empty until the module is loaded. */
export const wasm = {} as Exports;

const encoder = new TextEncoder(), decoder = new TextDecoder();
let bytes = new Uint8Array();

/** Good only until the next allocation, since a memory that grows empties its views. */
export function heap(): Uint8Array<ArrayBuffer> {
  return bytes.length ? bytes : bytes = new Uint8Array(wasm.memory.buffer);
}

export const ints = (at: number, count: number) => new Int32Array(heap().buffer, at, count);
export const uints = (at: number, count: number) => new Uint32Array(heap().buffer, at, count);
export const floats = (at: number, count: number) => new Float32Array(heap().buffer, at, count);

export function allocate(size: number): number {
  const pointer = size < 2 ** 31 ? wasm.malloc(size) : 0;
  if (!pointer) throw new FragkitError('memory', 'out of memory');
  return pointer;
}

export function readText(at: number): string {
  return decoder.decode(heap().subarray(at, heap().indexOf(0, at)));
}

/** Stores at most `size` bytes, of which the last is a NUL. Returns how many come before that. */
export function writeText(text: string, size: number, at: number): number {
  const {written} = encoder.encodeInto(text, heap().subarray(at, at + size - 1));
  heap()[at + written] = 0;
  return written;
}
