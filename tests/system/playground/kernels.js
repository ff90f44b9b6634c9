// Small kernels and a small photo, with what they must give.
import { PNG } from 'pngjs';
import { fromBytes } from './pictures.js';

export const GRADIENT = `@shape(3, 5, 3)
float process(int idx[3]) {
    return float(50 * idx[0] + 20 * idx[1] + 7 * idx[2]) / 255.0;
}`;
export const gradient = {height: 3, width: 5, at: (y, x, c) => (50 * y + 20 * x + 7 * c) / 255};

/** Of 2 by 2 pixels, all of that colour. */
export const flat = (declarations, colour) =>
  `${declarations}\n@shape(2, 2, 3) vec3 process(int idx[2]) { return vec3(${colour}); }`;

/** Its width is odd, as rows of three bytes dislike. */
export function makePhoto(seed, height = 22, width = 31) {
  const png = new PNG({height, width});
  png.data.forEach((_, i) => { png.data[i] = i % 4 === 3 ? 255 : (seed + i * i * 7 + (i >> 5)) % 251; });
  return {...fromBytes(height, width, png.data), file: PNG.sync.write(png)};
}
