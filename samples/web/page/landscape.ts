// The picture that kernels read until the user brings one: ridges under a low sun.
import { contextOf, create } from './dom';

const WIDTH = 720, HEIGHT = 480;
const SKY = ['#3d5fa8', '#e58f8a', '#ffd9a0'];
const RIDGES = ['#c98a94', '#99688a', '#654c79', '#373660', '#161f3d'];

function ridgeHeight(ridge: number, x: number): number {
  let y = 215 + 52 * ridge;
  for (let octave = 0; octave < 6; octave++)
    y += 46 / 2.1 ** octave * (Math.abs(Math.sin(x / 170 * 2.13 ** octave + 2.4 * ridge + octave * ridge)) - 0.5);
  return y;
}

export function paintLandscape(): ImageData {
  const context = contextOf(create('canvas', {width: WIDTH, height: HEIGHT}));
  const sky = context.createLinearGradient(0, 0, 0, HEIGHT / 2);
  SKY.forEach((colour, i) => sky.addColorStop(i / (SKY.length - 1), colour));
  const sun = context.createRadialGradient(490, 150, 34, 490, 150, 190);
  sun.addColorStop(0, '#fffbea');
  sun.addColorStop(0.02, '#ffe9bd99');
  sun.addColorStop(1, '#ffd9a000');
  for (const fill of [sky, sun]) {
    context.fillStyle = fill;
    context.fillRect(0, 0, WIDTH, HEIGHT);
  }
  RIDGES.forEach((colour, ridge) => {
    context.beginPath();
    context.moveTo(0, HEIGHT);
    for (let x = 0; x <= WIDTH; x += 2) context.lineTo(x, ridgeHeight(ridge, x));
    context.lineTo(WIDTH, HEIGHT);
    context.fillStyle = colour;
    context.fill();
  });
  return context.getImageData(0, 0, WIDTH, HEIGHT);
}
