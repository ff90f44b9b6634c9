import { sharedDevice } from './devices.js';
import { close, equal, fails, newContext, SCALE } from './expect.js';
import { callsDuring } from './spying.js';

const PIXELS = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 10, 20, 30, 255, 40, 50, 60, 255, 70, 80, 90, 255];
const imageData = () => new ImageData(Uint8ClampedArray.from(PIXELS), 3, 2);

function painted(canvas) {
  Object.assign(canvas, {width: 3, height: 2}).getContext('2d').putImageData(imageData(), 0, 0);
  return canvas;
}

function pixelsOf(canvas) {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
  copy.drawImage(canvas, 0, 0);
  return copy.getImageData(0, 0, canvas.width, canvas.height).data;
}

export async function tensorsComeFromEachKindOfImage(webgl) {
  const device = await sharedDevice(webgl), canvas = painted(document.createElement('canvas'));
  const image = Object.assign(new Image(1, 1), {src: canvas.toDataURL()});
  const frame = new VideoFrame(canvas, {timestamp: 0});
  await image.decode();
  for (const source of [imageData(), canvas, painted(new OffscreenCanvas(1, 1)), image, await createImageBitmap(canvas), frame]) {
    const tensor = device.tensor(source);
    equal([tensor.shape, await tensor.readPixels()], [[2, 3, 4], PIXELS]);
  }
  frame.close();
}

export async function anImageFillsItsTensorWhateverSizeItIsShownAt(webgl) {
  const device = await sharedDevice(webgl), canvas = Object.assign(document.createElement('canvas'), {width: 4, height: 2});
  Object.assign(canvas.getContext('2d'), {fillStyle: 'red'}).fillRect(0, 0, 4, 2);
  const png = canvas.toDataURL(), svg = 'data:image/svg+xml,' + encodeURIComponent(
    '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2"><rect width="4" height="2" fill="red"/></svg>');
  const frame = new VideoFrame(canvas, {timestamp: 0, displayWidth: 6, displayHeight: 2});
  for (const [source, height, width] of [
    [Object.assign(new Image(), {srcset: `${png} 2x`}), 1, 2],
    [Object.assign(new Image(), {sizes: '8px', srcset: `${png} 4w`}), 4, 8],
    [Object.assign(new Image(2, 1), {src: svg}), 2, 4],
    [Object.assign(new Image(8, 4), {src: svg}), 2, 4],
    [frame, 2, 6],
  ]) {
    await source.decode?.();
    const tensor = device.tensor(source, {channels: 1});
    equal([tensor.shape, await tensor.readPixels()], [[height, width, 1], Array(height * width).fill(255)]);
  }
  frame.close();
}

export async function aBitmapHasStraightAlpha(webgl) {
  const device = await sharedDevice(webgl), pixel = Uint8ClampedArray.of(200, 100, 50, 128);
  for (const premultiplyAlpha of ['default', 'premultiply', 'none'])
    close(await device.tensor(await createImageBitmap(new ImageData(pixel, 1), {premultiplyAlpha})).readPixels(), pixel, 1);
}

/** It is grey, since a video may keep less of colours. */
export async function aTensorComesFromAVideo(webgl) {
  const device = await sharedDevice(webgl), canvas = Object.assign(document.createElement('canvas'), {width: 4, height: 2});
  const video = Object.assign(document.createElement('video'), {muted: true, srcObject: canvas.captureStream()});
  await fails(() => device.tensor(video), 'argument', /no pixels/);
  const greys = [0, 30, 60, 90, 120, 150, 180, 210], pixels = Uint8ClampedArray.from(greys.flatMap(grey => [grey, grey, grey, 255]));
  const painting = setInterval(() => canvas.getContext('2d').putImageData(new ImageData(pixels, 4), 0, 0), 10);
  await video.play();
  const tensor = device.tensor(video, {channels: 1});
  clearInterval(painting);
  video.srcObject = null;
  equal(tensor.shape, [2, 4, 1]);
  close(await tensor.readPixels(), greys, 4);
}

export async function anImageIsAnInputAndCanBeReplaced(webgl) {
  const device = await sharedDevice(webgl), A = device.tensor(new ImageData(3, 2), {channels: 3});
  A.write(imageData());
  close(await device.kernel(SCALE).run({A, k: 255}).read(), PIXELS.filter((_, i) => i % 4 < 3), 1e-3);
  await fails(() => A.write(new ImageData(2, 3)), 'shape');
  await fails(() => device.zeros([2, 3, 4]).write(imageData()), 'argument');

  // A tensor of one channel that is read again and again sheds the rest of its texture.
  const red = device.tensor(new ImageData(3, 2), {channels: 1});
  for (let i = 0; i < 2; i++) await red.readPixels();
  red.write(imageData());
  equal(await red.readPixels(), [255, 0, 0, 10, 40, 70]);
}

export async function picturesAreShownWithNoReadBack(webgl) {
  const device = await sharedDevice(webgl), other = document.createElement('canvas');
  const y = device.kernel(SCALE).run({A: device.tensor(PIXELS, [2, 3, 4]), k: 1 / 255});
  y.show();
  equal(await callsDuring(/^readPixels$/, () => y.show(other)), []);
  equal([pixelsOf(device.canvas), pixelsOf(other), other.width], [PIXELS, PIXELS, 3]);
  await fails(() => device.zeros([5]).show(), 'shape');
  await fails(() => y.texture(), 'argument', /`gl`/);
  await fails(() => device.tensor(newContext(webgl).createTexture(), [1, 1, 4]), 'argument', /`gl`/);
}
