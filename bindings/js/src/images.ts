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

function isStretched(frame: VideoFrame): boolean {
  return frame.visibleRect?.width !== frame.displayWidth || frame.visibleRect.height !== frame.displayHeight;
}

/** WebGL may take it in another size than `sizeOfImage` gives, or with its colours times its alpha. */
function needsRedrawing(image: TexImageSource): boolean {
  if ('naturalWidth' in image)
    return image.currentSrc !== image.src || image.srcset !== '' ||
      image.width !== image.naturalWidth || image.height !== image.naturalHeight;
  if ('displayWidth' in image) return isStretched(image);
  if (!('videoWidth' in image)) return classOf(image) === 'ImageBitmap';
  if (typeof VideoFrame === 'undefined') return false;
  const frame = new VideoFrame(image, {timestamp: 0}), needs = isStretched(frame);
  frame.close();
  return needs;
}

/** The image itself, or a canvas with it. One from another origin is left for WebGL to refuse. */
export function uploadable(image: TexImageSource): TexImageSource {
  const [height, width] = sizeOfImage(image);
  try {
    if (!needsRedrawing(image)) return image;
  } catch {
    return image;
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')!.drawImage(image as CanvasImageSource, 0, 0, width, height);
  return canvas;
}
