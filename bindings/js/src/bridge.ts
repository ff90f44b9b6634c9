// Performing the operations of bindings/bridge/bridge.h.
import { FragkitError, type Status } from './error.js';
import { allocate, heap, ints, readText, wasm, writeText } from './heap.js';
import { Handle, Resource } from './resource.js';
import { ARRAYS, classOf, flatten, isShaped, type DType, type Shape, type ShapedArray } from './values.js';

/** Arguments by name, or in order. One that is undefined is left out. */
export type Group = object;

export interface Result {
  name: string;
  /** A pointer, which the caller is to release; or 0. */
  object: number;
  value: string | number;
}

/** An array in the module's memory, for an operation to fill. */
export class Room {
  constructor(readonly pointer: number, readonly dtype: DType, readonly shape: Shape) {}
}

let call = 0;
const temporaries: number[] = [];

function borrow(size: number): number {
  const pointer = allocate(size);
  temporaries.push(pointer);
  return pointer;
}

function putText(text: string): [at: number, size: number] {
  const room = 3 * text.length + 1, at = borrow(room);
  return [at, writeText(text, room, at)];
}

function refuse(name: string, reason: string): never {
  throw new FragkitError('argument', `'${name}' ${reason}`);
}

function putArray(name: string, {data, shape, dtype}: ShapedArray): Room {
  const kind = classOf(data);
  const type = (Object.keys(ARRAYS) as DType[]).find(
    type => ARRAYS[type].name === kind && type === (dtype ?? type));
  if (!type) refuse(name, `cannot be a ${kind}${dtype ? ` of ${dtype}` : ''}`);
  if (!shape.every(size => size === (size | 0) && size >= 0) ||
      shape.reduce((count, size) => count * size, 1) !== data.length)
    throw new FragkitError('shape', `'${name}' has ${data.length} elements, so its shape cannot be [${shape}]`);
  const pointer = borrow(data.byteLength);
  if (data.length) heap().set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), pointer);
  return new Room(pointer, type, shape);
}

function putNumbers(name: string, list: readonly unknown[]): [at: number, count: number] {
  const numbers = flatten(list);
  const other = numbers.findIndex(item => !['number', 'boolean', 'bigint'].includes(typeof item));
  if (other >= 0) refuse(name, `is a list of numbers, but has a ${classOf(numbers[other])}`);
  const at = borrow(8 * numbers.length);
  new Float64Array(heap().buffer, at, numbers.length).set(numbers.map(Number));
  return [at, numbers.length];
}

function add(group: number, name: string, given: unknown): void {
  const [key] = putText(name);
  let value = given instanceof Resource ? given.handle : given;
  if (ArrayBuffer.isView(value)) value = {data: value, shape: [(value as Uint8Array).length]};
  if (isShaped(value)) value = putArray(name, value);

  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint') {
    wasm.fk_call_add_number(call, group, key, Number(value));
  } else if (typeof value === 'string') {
    wasm.fk_call_add_text(call, group, key, ...putText(value));
  } else if (value instanceof Handle) {
    wasm.fk_call_add_object(call, group, key, value.use());
  } else if (value instanceof Room) {
    const rank = value.shape.length, dims = borrow(4 * rank);
    ints(dims, rank).set(value.shape);
    wasm.fk_call_add_array(call, group, key, putText(value.dtype)[0], dims, rank, value.pointer);
  } else if (Array.isArray(value)) {
    wasm.fk_call_add_numbers(call, group, key, ...putNumbers(name, value));
  } else {
    refuse(name, `cannot be ${value === null ? 'null' : `of the class ${classOf(value)}`}`);
  }
}

function takeResults(count: number): Result[] {
  return Array.from({length: count}, (_, i) => {
    const text = wasm.fk_call_text(call, i);
    return {
      name: readText(wasm.fk_call_name(call, i)),
      object: wasm.fk_call_object(call, i),
      value: text ? readText(text) : wasm.fk_call_number(call, i),
    };
  });
}

/** Results that are numbers and texts. */
export function byName<Record>(results: Result[]): Record {
  return Object.fromEntries(results.map(({name, value}) => [name, value])) as Record;
}

export function perform(
  operation: string, self: Handle | undefined, options: Group = {},
  groups: Record<string, Group | undefined> = {},
): Result[] {
  call ||= wasm.fk_call_create();
  const stack = wasm.stackSave();
  let count;
  try {
    for (const [name, group] of Object.entries({'': options, ...groups})) {
      const [key] = putText(name);
      for (const [name, value] of Object.entries(group ?? {}))
        if (value !== undefined) add(key, name, value);
    }
    count = wasm[`fk_bridge_${operation}`](call, self?.use() ?? 0);
  } catch (error) {
    wasm.stackRestore(stack);
    wasm.fk_call_clear(call);
    throw error;
  } finally {
    for (const pointer of temporaries.splice(0)) wasm.free(pointer);
  }
  if (count >= 0) return takeResults(count);
  const [status, message, file, line, column] = takeResults(-count).map(({value}) => value);
  throw new FragkitError(status as Status, `${message}`, `${file}`, +line, +column);
}
