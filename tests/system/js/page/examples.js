// Runs an example of the manual, with what its prose takes for granted.
import { createDevice } from 'fragkit';

/** Returns what it prints. */
export async function follow(text) {
  const orange = new ImageData(Uint8ClampedArray.of(255, 128, 0, 255), 1);
  const given = {device: await createDevice(), image: await createImageBitmap(orange), canvas: document.createElement('canvas')};
  Object.assign(globalThis, given);
  const printed = [], {log} = console;
  console.log = (...values) => printed.push(values.join(' '));
  try {
    const fetching = text.replaceAll('"samples/models/', '"/');
    await import(URL.createObjectURL(new Blob([fetching], {type: 'text/javascript'})));
  } finally {
    console.log = log;
    given.device.dispose();
  }
  return printed;
}
