// What browser.js evaluates inside a page. Each function is sent as text, so it stands alone.

/** Loads checks.js, and returns the names of its checks. */
export async function listChecks() {
  globalThis.complaints = [];
  const print = line => globalThis.complaints.push(line);
  globalThis.checks = await globalThis.loadChecks({print, printErr: print});
  return Object.keys(globalThis.checks).filter(name => name.startsWith('_check_'));
}

/** Returns what the check printed. */
export function runCheck([name, webgl]) {
  globalThis.checks[name](webgl);
  return globalThis.complaints.splice(0);
}

export async function checkRestoring(webgl) {
  globalThis.checks._lose_context(webgl);
  await globalThis.checks.restored;
  globalThis.checks._use_restored_context();
  return globalThis.complaints.splice(0);
}

/** Makes `webGlContexts` list every context that the page creates. */
export function recordContexts() {
  globalThis.webGlContexts = [];
  const {getContext} = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, attributes) {
    const context = getContext.call(this, kind, attributes);
    if (kind !== '2d') globalThis.webGlContexts.push(context);
    return context;
  };
}

export function liveContextVersions() {
  return globalThis.webGlContexts.filter(context => !context.isContextLost())
    .map(context => context instanceof WebGL2RenderingContext ? 2 : 1);
}

export function loseLatestContext() {
  globalThis.webGlContexts.at(-1).getExtension('WEBGL_lose_context').loseContext();
}

/** The canvas's RGBA bytes, in base 64. */
export function readPicture() {
  const canvas = document.getElementById('picture');
  const {width, height} = canvas;
  const {data} = canvas.getContext('2d').getImageData(0, 0, width, height);
  return {width, height, bytes: btoa(Array.from(data, byte => String.fromCharCode(byte)).join(''))};
}
