// Splits the module in two: what a page needs for kernels, and the rest.
//
// The linker has already found which is which, in linking a module without the rest. Functions are
// parted by wasm-split. Data keeps its addresses, and each part has zeros where the other's lies.
import {execFile} from 'node:child_process';
import fs from 'node:fs/promises';
import path from 'node:path';
import {promisify} from 'node:util';

const DATA_SECTION = 11, HEADER_BYTES = 8, CODE = 'CODE', DATA = 'DATA';
const FEATURES = ['--enable-bulk-memory', '--enable-mutable-globals', '--enable-nontrapping-float-to-int', '--enable-sign-ext'];
// The second round finds a little more.
const PASSES = ['--traps-never-happen', '--low-memory-unused', '--zero-filled-memory', '-Oz', '-Oz'];
const run = promisify(execFile);

/** A map's functions and pieces of data, in the module's order, each named with its object file. */
async function readMap(file) {
  const pieces = {[CODE]: [], [DATA]: []};
  let section;
  for (const line of (await fs.readFile(file, 'utf8')).split('\n')) {
    const [, address, size, indent, name] = line.match(/^ *(\S+) +\S+ +(\S+) ( *)(.*)$/) ?? [];
    if (indent === '' && /^[A-Z]+(\(|$)/.test(name)) section = name;
    else if (name?.includes(':('))
      pieces[section]?.push({name, address: parseInt(address, 16), size: parseInt(size, 16)});
  }
  return pieces;
}

/** The data segments of a module, as views of its bytes. */
function findSegments(bytes) {
  let at = HEADER_BYTES;
  function number() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      value += (bytes[at] & 127) * 2 ** shift;
      if (bytes[at++] < 128) return value;
    }
  }
  while (bytes[at++] !== DATA_SECTION) {
    const size = number();
    at += size;
  }
  number();
  return Array.from({length: number()}, () => {
    at += 2; // It is active, and its address is a constant.
    const address = number();
    at++;
    const size = number();
    return {address, bytes: bytes.subarray(at, at += size)};
  });
}

/** Zeroes these pieces in the module, and returns an image of memory that has only them. */
function moveData(module, pieces) {
  const segments = findSegments(module);
  const image = Buffer.alloc(Math.max(...segments.map(({address, bytes}) => address + bytes.length)));
  for (const {address, size} of pieces) {
    const segment = segments.findLast(segment => segment.address <= address);
    const piece = segment.bytes.subarray(address - segment.address, address - segment.address + size);
    if (piece.length) image.set(piece, address);
    piece.fill(0);
  }
  return image;
}

/** `folder` has both modules and their maps. Returns the code of each part, and the second's data. */
export async function split(folder) {
  const file = name => path.join(folder, name);
  const whole = await readMap(file('module-whole.map')), kernels = await readMap(file('module-kernels.map'));
  const isNeeded = section => {
    const names = new Set(kernels[section].map(({name}) => name));
    return ({name}) => names.has(name);
  };
  const isNeededCode = isNeeded(CODE), isNeededData = isNeeded(DATA);

  const module = await fs.readFile(file('module-whole.wasm'));
  const data = moveData(module, whole[DATA].filter(piece => !isNeededData(piece)));
  // With no names in the module, a function goes by its number.
  const kept = whole[CODE].flatMap((piece, number) => isNeededCode(piece) ? [number] : []);
  await fs.writeFile(file('unsplit.wasm'), module);
  await run('wasm-split', [...FEATURES, file('unsplit.wasm'), `--keep-funcs=${kept}`, '--export-prefix=%',
    '-o1', file('kernels.wasm'), '-o2', file('graphs.wasm')]);
  const [first, second] = await Promise.all(['kernels', 'graphs'].map(async part => {
    await run('wasm-opt', [...FEATURES, ...PASSES, file(`${part}.wasm`), '-o', file(`${part}.small.wasm`)]);
    return fs.readFile(file(`${part}.small.wasm`));
  }));
  return {kernels: first, graphs: second, data};
}
