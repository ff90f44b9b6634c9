// Hears of every call on every WebGL context. Import it before a device is made.

const listeners = new Set();

for (const {prototype} of [WebGLRenderingContext, WebGL2RenderingContext]) {
  for (const [name, {value: method}] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (typeof method !== 'function' || name === 'constructor') continue;
    prototype[name] = function (...given) {
      for (const listener of listeners) listener(name, given);
      return method.apply(this, given);
    };
  }
}

export async function listening(listener, work) {
  listeners.add(listener);
  try {
    await work();
  } finally {
    listeners.delete(listener);
  }
}

/** The names of the calls that match, but for those that delete nothing. */
export async function callsDuring(pattern, work) {
  const names = [];
  await listening((name, given) => pattern.test(name) && given[0] !== null && names.push(name), work);
  return names;
}
