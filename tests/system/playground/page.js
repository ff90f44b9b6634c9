// What the tests evaluate inside the page or its worker. Each is sent as text, so it stands alone.

export const readCanvas = canvas => canvas.toDataURL();

export const isPainted = selector =>
  document.querySelector(selector).getContext('2d').getImageData(0, 0, 1, 1).data[3] > 0;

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

/** Chromium's switch for this does not reach a worker, so each worker's script gets a first line. */
export function hideWebGl2() {
  function hide() {
    const {getContext} = OffscreenCanvas.prototype;
    OffscreenCanvas.prototype.getContext = function (kind, attributes) {
      return kind === 'webgl2' ? null : getContext.call(this, kind, attributes);
    };
  }
  const {createObjectURL} = URL;
  URL.createObjectURL = script => createObjectURL(new Blob([`(${hide})();`, script], {type: script.type}));
}

/** In the worker. Its context is lost in the middle of its next run. */
export function loseContextAtNextDraw() {
  for (const {prototype} of [WebGLRenderingContext, WebGL2RenderingContext]) {
    prototype.drawArrays = function () {
      this.getExtension('WEBGL_lose_context')?.loseContext();
    };
  }
}
