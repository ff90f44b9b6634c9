// Writes recorded programs to disk as cases, and reads their manifests back.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const product = (shape) => shape.reduce((a, b) => a * b, 1);

export const writeJson = (file, value) => fs.writeFileSync(file, `${JSON.stringify(value, null, 1)}\n`);

/** NumPy format 1.0: little-endian float32 in row-major order. */
function writeNpy(file, shape, values) {
  const dims = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const text = `{'descr': '<f4', 'fortran_order': False, 'shape': (${dims}), }`;
  const header = `${text.padEnd(Math.ceil((text.length + 11) / 64) * 64 - 11)}\n`;
  const prefix = Buffer.from([0x93, ...Buffer.from('NUMPY'), 1, 0, header.length & 255, header.length >> 8]);
  fs.writeFileSync(file, Buffer.concat([prefix, Buffer.from(header), Buffer.from(values.buffer)]));
}

/** Where the element with row-major offset `offset` lies in the flat list of texel channels. */
function channelIndex({ isPacked, unpackedShape }, offset) {
  if (!isPacked) return offset;
  const columns = unpackedShape.at(-1) ?? 1;
  const rows = unpackedShape.at(-2) ?? 1;
  const column = offset % columns;
  const row = Math.floor(offset / columns) % rows;
  const batch = Math.floor(offset / (columns * rows));
  const texel = (batch * Math.ceil(rows / 2) + (row >> 1)) * Math.ceil(columns / 2) + (column >> 1);
  return texel * 4 + (row & 1) * 2 + (column & 1);
}

function writeTexture(folder, stem, { texels: encoded, ...layout }) {
  if (encoded === undefined) return layout;
  const texels = new Float32Array(new Uint8Array(Buffer.from(encoded, 'base64')).buffer);
  const padding = texels.slice();
  const tensor = Float32Array.from({ length: product(layout.unpackedShape) }, (_, offset) => {
    const index = channelIndex(layout, offset);
    padding[index] = 0;
    return texels[index];
  });
  const files = { tensor: `${stem}.npy`, texels: `${stem}.texels.npy` };
  writeNpy(path.join(folder, files.tensor), layout.unpackedShape, tensor);
  writeNpy(path.join(folder, files.texels), [layout.height, layout.width, layout.channels], texels);
  return { ...layout, ...files, zeroPadding: padding.every((value) => value === 0) };
}

/** Stores a program once, however often it is seen. Returns its folder, relative to `out`. */
export function writeCase(out, program) {
  const { shader, inputs, output, ...manifest } = program;
  const identity = JSON.stringify({ ...program, output: { ...output, texels: undefined } });
  const hash = createHash('sha256').update(identity).digest('hex').slice(0, 10);
  const id = `es${program.glslVersion}-${program.name.replace(/\W+/g, '_').replace(/_$/, '')}-${hash}`;
  const relative = path.join(program.error ? 'rejected' : 'cases', id);
  const folder = path.join(out, relative);
  if (fs.existsSync(path.join(folder, 'case.json'))) return relative;

  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'kernel.glsl'), program.shaderSource);
  if (shader) fs.writeFileSync(path.join(folder, 'reference.frag'), shader);
  writeJson(path.join(folder, 'case.json'), {
    id,
    ...manifest,
    inputs: inputs.map((input, i) => writeTexture(folder, `in${i}`, input)),
    output: writeTexture(folder, 'out', output),
  });
  return relative;
}

/** Every verified case under `out`: its manifest, plus the generated shader as `shader`. */
export function readCases(out) {
  const read = (...parts) => fs.readFileSync(path.join(out, ...parts), 'utf8');
  return read('verified.txt').split('\n').filter(Boolean).map((folder) => ({
    ...JSON.parse(read(folder, 'case.json')),
    shader: read(folder, 'reference.frag'),
  }));
}
