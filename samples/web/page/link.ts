// A link holds a sketch in its fragment, which no server sees: JSON, deflated, in base64url.
import { asSketch, type Sketch } from './sketch';

const PREFIX = '#kernel=';
const MOST_BYTES = 128 * 1024;
const TOO_LARGE = `A link holds at most ${MOST_BYTES / 1024} KB, and this kernel is larger.`;

async function transform(
  bytes: Uint8Array<ArrayBuffer>, stream: CompressionStream | DecompressionStream,
): Promise<Uint8Array<ArrayBuffer>> {
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError(TOO_LARGE);
      controller.enqueue(chunk);
    },
  });
  const chunks: Uint8Array[] = [];
  await new Blob([bytes]).stream().pipeThrough(stream).pipeThrough(bounded)
    .pipeTo(new WritableStream({write: chunk => void chunks.push(chunk)}));
  return Uint8Array.from(chunks.flatMap(chunk => [...chunk]));
}

export async function makeLink({source, settings}: Sketch): Promise<string> {
  const json = new TextEncoder().encode(JSON.stringify({source, settings}));
  if (json.length > MOST_BYTES) throw new RangeError(TOO_LARGE);
  const packed = await transform(json, new CompressionStream('deflate'));
  const base64 = btoa(Array.from(packed, byte => String.fromCharCode(byte)).join(''));
  const digits = base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return new URL(PREFIX + digits, location.href).href;
}

export function holdsSketch(fragment: string): boolean {
  return fragment.startsWith(PREFIX);
}

export async function readLink(fragment: string): Promise<Sketch> {
  if (fragment.length > 2 * MOST_BYTES) throw new RangeError(TOO_LARGE);
  let sketch: Sketch | undefined;
  try {
    const base64 = fragment.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/');
    const packed = Uint8Array.from(atob(base64), character => character.charCodeAt(0));
    const json = await transform(packed, new DecompressionStream('deflate'));
    sketch = asSketch(JSON.parse(new TextDecoder().decode(json)));
  } catch (error) {
    if (error instanceof RangeError) throw error;
  }
  if (!sketch) throw new Error('This link is damaged. Perhaps its end was cut off.');
  return sketch;
}
