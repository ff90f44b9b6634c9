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
