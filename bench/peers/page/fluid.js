// The inputs of the fluid, and one step of it in float64, as in bench/contests/reference.c.
import {generator} from './reference.js';

export const ITERATIONS = 20;
const TURN = 2 * Math.PI;

function field(side, channels, element) {
  const data = new Float64Array(side * side * channels);
  for (let y = 0, i = 0; y < side; y++)
    for (let x = 0; x < side; x++)
      for (let c = 0; c < channels; c++) data[i++] = element(y, x, c);
  const at = (y, x, c = 0) => data[((y + side) % side * side + (x + side) % side) * channels + c];
  return {channels, data, at};
}

export function randomInputs({side}) {
  const next = generator(1);
  const noisy = (channels, smooth) => field(side, channels, (y, x, c) => Math.fround(smooth(y / side, x / side, c) + 0.05 * (2 * next() - 1)));
  const faint = (y, x, c) => 0.05 * Math.sin(TURN * (x + y) + c);
  return {
    velocity: noisy(2, (y, x, c) => 3 * Math.sin(TURN * (c ? y : x)) + Math.cos(TURN * (x - y))),
    force: noisy(2, faint),
    pressure: noisy(1, faint),
    dye: noisy(3, (y, x, c) => 0.5 + 0.4 * Math.sin(TURN * 2 * y + c) * Math.cos(TURN * 3 * x)),
  };
}

function upstream({at}, velocity, row, column, c) {
  const y = row - velocity.at(row, column, 0), x = column - velocity.at(row, column, 1);
  const top = Math.floor(y), left = Math.floor(x), mix = (a, b, share) => a + (b - a) * share;
  const along = line => mix(at(line, left, c), at(line, left + 1, c), x - left);
  return mix(along(top), along(top + 1), y - top);
}

function step(side, {velocity, force, pressure, dye}) {
  const v = field(side, 2, (y, x, c) => upstream(velocity, velocity, y, x, c) + force.at(y, x, c));
  const divergence = field(side, 1, (y, x) => v.at(y + 1, x, 0) - v.at(y, x, 0) + v.at(y, x + 1, 1) - v.at(y, x, 1));
  const relax = ({at}) => field(side, 1, (y, x) => (at(y - 1, x) + at(y + 1, x) + at(y, x - 1) + at(y, x + 1) - divergence.at(y, x)) / 4);
  let p = pressure;
  for (let i = 0; i < ITERATIONS; i++) p = relax(p);
  const projected = field(side, 2, (y, x, c) => v.at(y, x, c) - (p.at(y, x) - p.at(y - 1 + c, x - c)));
  return {velocity: projected, pressure: p, dye: field(side, 3, (y, x, c) => upstream(dye, projected, y, x, c))};
}

// Throws unless every element is within 1e-4 of its field's largest, or of 1 if that is more.
export function check({side}, inputs, actual) {
  for (const [name, {data}] of Object.entries(step(side, inputs))) {
    const tolerance = 1e-4 * data.reduce((largest, value) => Math.max(largest, Math.abs(value)), 1);
    const wrong = data.findIndex((value, i) => !(Math.abs(actual[name][i] - value) <= tolerance));
    if (wrong >= 0) throw new Error(`wrong result: element ${wrong} of the ${name} is ${actual[name][wrong]}, expected ${data[wrong]}`);
  }
}
