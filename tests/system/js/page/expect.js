// Assertions, for the checks that run in a page or a worker.

const text = value => JSON.stringify(value, (_, item) =>
  ArrayBuffer.isView(item) ? [...item] : typeof item === 'bigint' ? `${item}n` : item);

export function ok(holds, complaint) {
  if (!holds) throw new Error(complaint);
}

export function equal(found, wanted) {
  ok(text(found) === text(wanted), `${text(found)} is not ${text(wanted)}`);
}

export function close(found, wanted, tolerance = 1e-5) {
  equal(found.length, wanted.length);
  wanted.forEach((value, i) =>
    ok(Math.abs(found[i] - value) <= tolerance, `element ${i} is ${found[i]}, not ${value}`));
}

/** That a call throws or rejects so. Returns the error. */
export async function fails(work, status, pattern = /./) {
  try {
    await (typeof work === 'function' ? work() : work);
  } catch (error) {
    ok(error instanceof Error && error.status === status && pattern.test(error.message),
      `it fails with ${error.status}: ${error.stack}`);
    return error;
  }
  throw new Error(`${work} does not fail`);
}

export const SCALE = 'uniform float k; float process() { return k * A(); }';
export const HISTOGRAM = '@scatter(add, 4) float process(out int at[1]) { at[0] = int(A() * 4.0); return 1.0; }';

export const newContext = (webgl, side = 2) =>
  new OffscreenCanvas(side, side).getContext(webgl === 2 ? 'webgl2' : 'webgl', {antialias: false});
