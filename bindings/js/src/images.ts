// The things that WebGL takes as an image.
import { classOf } from './values.js';

const CLASSES = [
  'HTMLCanvasElement', 'HTMLImageElement', 'HTMLVideoElement', 'ImageBitmap', 'ImageData',
  'OffscreenCanvas', 'VideoFrame',
];

export function isImage(value: unknown): value is TexImageSource {
  return CLASSES.includes(classOf(value));
}

export function sizeOfImage(image: TexImageSource): [height: number, width: number] {
  // Until it has a frame, a video may have a size but no pixels.
  if ('videoWidth' in image)
    return image.readyState < image.HAVE_CURRENT_DATA ? [0, 0] : [image.videoHeight, image.videoWidth];
  if ('naturalWidth' in image) return image.complete ? [image.naturalHeight, image.naturalWidth] : [0, 0];
  return 'displayWidth' in image ? [image.displayHeight, image.displayWidth] : [image.height, image.width];
}
