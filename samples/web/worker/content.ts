// A result as the page shows it.
import { FragkitError, type Tensor } from 'fragkit';
import { LARGEST_SIDE } from '../common/protocol';

const MOST_NUMBERS = 1024;

/** As `tensor.show` has it: one channel is grey, two are red and green, and a fourth is alpha. */
function asImage(bytes: Uint8ClampedArray, height: number, width: number, isOpaque: boolean): ImageData {
  const image = new ImageData(width, height), {data} = image;
  const channels = bytes.length / (height * width);
  for (let from = 0, to = 0; to < data.length; from += channels, to += 4) {
    data[to] = bytes[from];
    data[to + 1] = bytes[channels > 1 ? from + 1 : from];
    data[to + 2] = channels === 2 ? 0 : bytes[channels > 2 ? from + 2 : from];
    data[to + 3] = channels < 4 || isOpaque ? 255 : bytes[from + 3];
  }
  return image;
}

async function asText(tensor: Tensor): Promise<string> {
  const elements = await tensor.read<Float32Array | Int32Array>();
  const words = [...elements.subarray(0, MOST_NUMBERS)]
    .map(element => String(tensor.dtype === 'float32' ? Number(element.toPrecision(7)) : element));
  return [...words, ...elements.length > MOST_NUMBERS ? ['…'] : []].join(', ');
}

export async function contentOf(tensor: Tensor, isOpaque: boolean): Promise<ImageData | string> {
  const {shape, dtype, size} = tensor, [height, width, channels = 1] = shape;
  const isPicture = dtype === 'float32' && size > 0 && [2, 3].includes(shape.length) && channels <= 4;
  if (!isPicture) return asText(tensor);
  if (Math.max(height, width) > LARGEST_SIDE)
    throw new FragkitError('limit', `the result is [${shape.join(', ')}], but a side may be at most ${LARGEST_SIDE}`);
  return asImage(await tensor.readPixels(), height, width, isOpaque);
}
