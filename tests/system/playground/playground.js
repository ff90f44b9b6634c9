// Drives the playground in headless Chromium.
import { test } from 'node:test';
import * as editing from './editing.js';
import { kernelsAreKept, linksHoldKernels } from './keeping.js';
import { GRADIENT } from './kernels.js';
import { fitsPhone, PHONE } from './layout.js';
import * as running from './running.js';
import * as stopping from './stopping.js';
import { launch, linkTo, User } from './user.js';

async function asNewUser(browser, story, options) {
  const user = await User.arrive(browser, options);
  try {
    await story(user);
  } finally {
    await user.leave();
  }
}

/** These share a page, since each new one costs a second. */
async function inOneVisit(t, user) {
  await user.visit(linkTo(GRADIENT));
  for (const webgl of [1, 2]) {
    await user.use(webgl);
    for (const [title, story] of Object.entries({...running.onBothVersions, ...stopping.onBothVersions}))
      await t.test(`WebGL ${webgl}: ${title}`, () => story(user, webgl));
  }
  for (const [title, story] of Object.entries({...running.once, ...editing.once, ...stopping.once}))
    await t.test(title, () => story(user));
}

await test('the playground', async t => {
  const browser = await launch();
  t.after(() => browser.close());
  await asNewUser(browser, user => inOneVisit(t, user));
  for (const [title, story, options] of [
    ['kernels outlast reloads, examples, other tabs and full storage', kernelsAreKept],
    ['a link holds a kernel, is bounded, and stays text', linksHoldKernels],
    ['it fits a phone, and works by keyboard', fitsPhone, PHONE],
    ['a slow kernel from a link is stopped unasked', stopping.slowKernelIsStoppedUnasked],
    ['without WebGL 2, it falls back to 1', stopping.webGl1StandsIn],
    // Last, since a browser that has lost its GPU process may come to refuse WebGL.
    ['the end of the GPU process is survived', stopping.endOfGpuProcessIsSurvived],
  ]) await t.test(title, () => asNewUser(browser, story, options));
});
