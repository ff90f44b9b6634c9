// What the tests evaluate inside the page or its worker. Each is sent as text, so it stands alone.

export const readCanvas = canvas => canvas.toDataURL();

export const nextFrames = () =>
  new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve)));

export const overflowsSideways = element => element.scrollWidth > element.clientWidth;

export const backgroundOf = element => getComputedStyle(element).backgroundColor;

export const readClipboard = () => navigator.clipboard.readText();

/** Sends a file to an element, in an event of the type `drop` or `paste`. */
export function deliverFile(element, {type, name, bytes}) {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(bytes)], name, {type: 'image/png'}));
  const common = {bubbles: true, cancelable: true};
  element.dispatchEvent(type === 'drop'
    ? new DragEvent(type, {...common, dataTransfer: transfer})
    : new ClipboardEvent(type, {...common, clipboardData: transfer}));
}

export function refuseStorage() {
  Storage.prototype.setItem = () => {
    throw new DOMException('full', 'QuotaExceededError');
  };
}

/** In the worker. Its context is lost in the middle of its next run. */
export function loseContextAtNextDraw() {
  for (const {prototype} of [WebGLRenderingContext, WebGL2RenderingContext]) {
    prototype.drawArrays = function () {
      this.getExtension('WEBGL_lose_context')?.loseContext();
    };
  }
}
