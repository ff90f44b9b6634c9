// The page's examples on the CPU. Each gives the value at (y, x, channel), or undefined where
// float32's rounding of the position would change it visibly.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Follows dz/dc too, which says how far the orbit magnifies an error in c. */
function escapeTime(cx, cy) {
  const mostMagnification = 1e4;
  let zx = cx, zy = cy, dx = 1, dy = 0;
  for (let step = 0; step < 300; step++) {
    const nextDx = 2 * (zx * dx - zy * dy) + 1, nextZx = zx * zx - zy * zy + cx;
    dy = 2 * (zx * dy + zy * dx);
    zy = 2 * zx * zy + cy;
    dx = nextDx;
    zx = nextZx;
    const size = zx * zx + zy * zy;
    if (dx * dx + dy * dy > mostMagnification ** 2 * Math.max(size, 1)) return undefined;
    if (size > 256) return step + 5 - Math.log2(Math.log2(size));
  }
  return 0;
}

export function mandelbrot(centre, span) {
  const [height, width] = [480, 720];
  const times = Array.from({length: height * width}, (_, pixel) => escapeTime(
    centre[0] + span * (pixel % width + 0.5 - width / 2) / width,
    centre[1] - span * (Math.floor(pixel / width) + 0.5 - height / 2) / width));
  const at = (y, x, channel) => {
    const time = times[y * width + x];
    return time && 0.5 - 0.5 * Math.cos(0.75 * Math.sqrt(time) + 0.6 * channel - 1);
  };
  return {height, width, at};
}

export function rosette(petals, seconds) {
  const [height, width] = [320, 480];
  const at = (y, x, channel) => {
    const [px, py] = [(x + 0.5 - width / 2) / height, (y + 0.5 - height / 2) / height];
    const radius = 9 * Math.hypot(px, py) * (1 + 0.14 * Math.cos(petals * Math.atan2(py, px) - seconds));
    if (Math.abs(radius - Math.round(radius)) < 0.005) return undefined;
    const hue = 0.55 * Math.floor(radius) + 0.9 * channel;
    return (0.55 + 0.45 * Math.cos(hue)) * (1 - 0.45 * (radius % 1));
  };
  return {height, width, at};
}

/** A picture from RGBA bytes, whose edges repeat. */
export function fromBytes(height, width, bytes) {
  const at = (y, x, channel) =>
    bytes[4 * (clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)) + channel] / 255;
  return {height, width, at};
}

function correlate(picture, weights, y, x, channel) {
  const reach = (weights.length - 1) / 2;
  let sum = 0;
  weights.forEach((row, i) => row.forEach((weight, j) => {
    sum += weight * picture.at(y + i - reach, x + j - reach, channel);
  }));
  return sum;
}

export function blur(picture) {
  const bell = [-2, -1, 0, 1, 2].map(offset => Math.exp(-offset * offset / (2 * 1.25 ** 2)));
  const total = bell.reduce((a, b) => a + b);
  const weights = bell.map(a => bell.map(b => a * b / total ** 2));
  return {...picture, at: (...place) => correlate(picture, weights, ...place)};
}

export function edges(picture, gain) {
  const across = [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]];
  const down = [[-1, -2, -1], [0, 0, 0], [1, 2, 1]];
  const at = (...place) => Math.min(1, gain *
    Math.hypot(correlate(picture, across, ...place), correlate(picture, down, ...place)));
  return {...picture, at};
}

export function tint(picture, colour, strength, isNegative) {
  const at = (y, x, channel) => {
    const grey = [0.299, 0.587, 0.114].reduce((sum, weight, c) => sum + weight * picture.at(y, x, c), 0);
    const tinted = colour[channel] * (isNegative ? 1 - grey : grey);
    return picture.at(y, x, channel) * (1 - strength) + tinted * strength;
  };
  return {...picture, at};
}

export function ripples(height, width, seconds) {
  const at = (y, x, channel) => {
    const [px, py] = [(x + 0.5 - width / 2) / height, (height / 2 - y - 0.5) / height];
    const wave = reach => Math.sin(2 * Math.PI * (9 * reach - seconds)) / (1 + 4 * reach);
    const level = wave(Math.hypot(px + 0.3, py - 0.15)) + wave(Math.hypot(px - 0.25, py + 0.1));
    const t = clamp((level + 1) / 2, 0, 1), crest = t * t * (3 - 2 * t);
    return [0.02, 0.15, 0.35][channel] * (1 - crest) + [0.75, 0.95, 1][channel] * crest;
  };
  return {height, width, at};
}

/** So many steps after `seed`, which is black and white. */
export function life(seed, steps) {
  const {height, width} = seed, fading = [0.5, 0.8, 0.93];
  const cell = (y, x) => (y + height) % height * width + (x + width) % width;
  let ages = Float64Array.from({length: height * width}, (_, i) =>
    seed.at(Math.floor(i / width), i % width, 0) ? 0 : Infinity);
  for (let step = 0; step < steps; step++) {
    const before = ages;
    ages = before.map((age, i) => {
      let neighbours = age === 0 ? -1 : 0;
      for (let k = 0; k < 9; k++)
        neighbours += before[cell(Math.floor(i / width) + Math.floor(k / 3) - 1, i % width + k % 3 - 1)] === 0;
      return neighbours === 3 || (neighbours === 2 && age === 0) ? 0 : age + 1;
    });
  }
  return {height, width, at: (y, x, channel) => fading[channel] ** ages[cell(y, x)]};
}

/** One colour all over. */
export const plain = (height, width, ...colour) => ({height, width, at: (y, x, channel) => colour[channel]});
