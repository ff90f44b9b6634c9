// What the pages that measure share.
import {record} from './trace.js';

export const median = values => values.sort((a, b) => a - b)[(values.length - 1) >> 1];

export const loadScript = path => new Promise((onload, reject) => document.head.append(Object.assign(
  document.createElement('script'),
  {src: `/node_modules/${path}`, onload, onerror: () => reject(new Error(`cannot load ${path}`))})));

// A file of the model's folder.
export async function download(name) {
  const response = await fetch(`/model/${name}`);
  if (!response.ok) throw new Error(`${name} is missing: scripts/bench makes it`);
  return response.arrayBuffer();
}

// The bytes after the header of a version 1 .npy file.
export const npyData = bytes => bytes.slice(10 + new DataView(bytes).getUint16(8, true));

// Calls sample() at least `least` times, then until the budget is spent.
export async function repeat(least, budgetMs, sample) {
  const values = [], end = performance.now() + budgetMs;
  while (values.length < least || performance.now() < end) values.push(await sample());
  return values;
}

// Records one run, sends its files to the server, and returns its counts.
export async function sendTrace(gl, run) {
  const {files, ...counts} = await record(gl, run);
  if (gl.getError()) throw new Error('WebGL reported an error');
  for (const [name, body] of Object.entries(files)) await fetch(`/trace/${name}`, {method: 'PUT', body: new Blob([body])});
  return counts;
}

export function renderer() {
  const gl = document.createElement('canvas').getContext('webgl2');
  return gl ? gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL) : 'no WebGL 2';
}
