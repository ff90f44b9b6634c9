// A module's bytes, sorted into streams of like ones. Deflate makes those a sixth smaller than it
// does the module, where opcodes, offsets and the numbers of locals alternate.

const CODE_SECTION = 10, HEADER_BYTES = 8, FIRST_LOAD = 0x28, FIRST_STORE = 0x36, LAST_STORE = 0x3e;

/** What comes after a constant tells much about it. These are call, const, add, and, and get. */
const AFTER_CONSTANTS = [0x10, 0x41, 0x6a, 0x71, 0x20];

enum Stream {
  Other, Locals, Opcodes, Types, Labels, Gets, Sets, Longs, Floats,
  // The first byte of each of these numbers has a stream, and the rest another.
  Callees, CalleesRest, Loads, Stores, OffsetsRest,
  /** Two for each of AFTER_CONSTANTS, and two before those for any other opcode. */
  Ints,
  /** One for each opcode that loads or stores, since that all but decides it. */
  Alignments = Ints + 12,
}

const STREAM_COUNT = Stream.Alignments + LAST_STORE - FIRST_LOAD + 1;

/** Takes bytes from a module to streams, or back. */
interface Mover {
  isDone(): boolean;
  /** The next byte of the module, which is of this stream. */
  move(stream: Stream): number;
  /** The opcode after the number that comes next. */
  peek(): number;
  /** Goes around a function's body. Its size, which comes first, is in no stream. */
  withSize(moveBody: () => void): void;
}

function walk({isDone, move, peek, withSize}: Mover): void {
  function bytes(stream: Stream, count: number): void {
    while (count--) move(stream);
  }

  function number(stream: Stream, rest = stream): number {
    let byte = move(stream), value = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) value |= ((byte = move(rest)) & 127) << shift;
    return value;
  }

  function constant(): void {
    const stream = Stream.Ints + 2 * (AFTER_CONSTANTS.indexOf(peek()) + 1);
    number(stream, stream + 1);
  }

  function body(): void {
    for (let count = 2 * number(Stream.Locals); count--;) number(Stream.Locals);
    for (let depth = 1; depth;) {
      const opcode = move(Stream.Opcodes);
      switch (opcode) {
        case 0x02: case 0x03: case 0x04: depth++; number(Stream.Types); break;
        case 0x0b: depth--; break;
        case 0x0c: case 0x0d: number(Stream.Labels); break;
        case 0x0e: for (let count = number(Stream.Labels); count-- >= 0;) number(Stream.Labels); break;
        case 0x10: number(Stream.Callees, Stream.CalleesRest); break;
        case 0x11: number(Stream.Types); number(Stream.Types); break;
        case 0x20: number(Stream.Gets); break;
        case 0x21: case 0x22: number(Stream.Sets); break;
        case 0x23: case 0x24: case 0xfc: number(Stream.Types); break;
        case 0x41: constant(); break;
        case 0x42: number(Stream.Longs); break;
        case 0x43: bytes(Stream.Floats, 4); break;
        case 0x44: bytes(Stream.Floats, 8); break;
        default:
          // The index of a memory is always 0, and passes for an opcode.
          if (opcode < FIRST_LOAD || opcode > LAST_STORE) break;
          number(Stream.Alignments + opcode - FIRST_LOAD);
          number(opcode < FIRST_STORE ? Stream.Loads : Stream.Stores, Stream.OffsetsRest);
      }
    }
  }

  bytes(Stream.Other, HEADER_BYTES);
  while (!isDone()) {
    const section = move(Stream.Other), length = number(Stream.Other);
    if (section !== CODE_SECTION) bytes(Stream.Other, length);
    else for (let count = number(Stream.Other); count--;) withSize(body);
  }
}

/** The streams, after a table of where each starts and then the module's size. The build calls this. */
export function toStreams(module: Uint8Array): Uint8Array<ArrayBuffer> {
  const streams = Array.from({length: STREAM_COUNT}, (): number[] => []);
  let at = 0;
  const afterNumber = (from: number): number => module[from] > 127 ? afterNumber(from + 1) : from + 1;
  walk({
    isDone: () => at >= module.length,
    move(stream) {
      if (at >= module.length) throw new Error('the module has an instruction that is not known here');
      streams[stream].push(module[at]);
      return module[at++];
    },
    peek: () => module[afterNumber(at)],
    withSize(moveBody) {
      at = afterNumber(at);
      moveBody();
    },
  });
  const table = new Uint32Array(STREAM_COUNT + 1);
  streams.reduce((start, stream, i) => (table[i] = start) + stream.length, table.byteLength);
  table[STREAM_COUNT] = module.length;
  return Uint8Array.from([[...new Uint8Array(table.buffer)], ...streams].flat());
}

export function fromStreams(buffer: ArrayBuffer): Uint8Array<ArrayBuffer> {
  const sorted = new Uint8Array(buffer), next = new Uint32Array(buffer.slice(0, 4 * (STREAM_COUNT + 1)));
  const module = new Uint8Array(next[STREAM_COUNT]);
  let at = 0;
  walk({
    isDone: () => at >= module.length,
    move: stream => module[at++] = sorted[next[stream]++],
    peek: () => sorted[next[Stream.Opcodes]],
    withSize(moveBody) {
      const start = at, digits = [];
      moveBody();
      for (let size = at - start; size; size >>= 7) digits.push(size & 127 | (size > 127 ? 128 : 0));
      module.copyWithin(start + digits.length, start, at).set(digits, start);
      at += digits.length;
    },
  });
  return module;
}
