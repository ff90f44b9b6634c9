// Finding and making elements. Text only ever goes in as text.

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} '${id}'`);
  return element;
}

export const element = (id: string): HTMLElement => byId(id, HTMLElement);
export const button = (id: string): HTMLButtonElement => byId(id, HTMLButtonElement);
export const input = (id: string): HTMLInputElement => byId(id, HTMLInputElement);

export function create<K extends keyof HTMLElementTagNameMap>(
  tag: K, properties: Partial<HTMLElementTagNameMap[K]> = {}, ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Its pixels lie in the page's own memory, so that to draw or read them never waits for the GPU. */
export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext('2d', {willReadFrequently: true});
  if (!context) throw new Error('this browser has no 2D canvas');
  return context;
}

export function paint(canvas: HTMLCanvasElement, image: ImageData): void {
  if (canvas.width !== image.width || canvas.height !== image.height)
    Object.assign(canvas, {width: image.width, height: image.height});
  contextOf(canvas).putImageData(image, 0, 0);
  // It comes back blank after the browser's GPU process has ended.
  canvas.oncontextrestored = () => paint(canvas, image);
}
