// Drives the playground in headless Chromium. Stories share a page where they can, since each new
// one costs a second.
import { test } from 'node:test';
import * as editing from './editing.js';
import { kernelsAreKept, linksHoldKernels } from './keeping.js';
import { GRADIENT } from './kernels.js';
import { fitsPhone } from './layout.js';
import * as running from './running.js';
import * as stopping from './stopping.js';
import { launch, linkTo, User } from './user.js';

async function tell(t, stories, user, webgl) {
  for (const [title, story] of Object.entries(stories))
    await t.test(webgl ? `WebGL ${webgl}: ${title}` : title, () => story(user, webgl));
}

await test('the playground', async t => {
  const browser = await launch();
  t.after(() => browser.close());

  const user = await User.arrive(browser);
  await tell(t, {
    'kernels outlast reloads, examples, other tabs and full storage': kernelsAreKept,
    'a link holds a kernel, is bounded, and stays text': linksHoldKernels,
  }, user);
  await user.visit(linkTo(GRADIENT));
  for (const webgl of [1, 2]) {
    await user.use(webgl);
    await tell(t, {...running.onBothVersions, ...stopping.onBothVersions}, user, webgl);
  }
  await tell(t, {...running.once, ...editing.once, ...stopping.once, 'it fits a phone': fitsPhone}, user);
  await user.leave();

  const unlucky = await User.arrive(browser);
  await tell(t, {
    'a slow kernel is stopped unasked, by Stop, and by an edit': stopping.slowKernelsAreStopped,
    'the end of the GPU process is survived': stopping.endOfGpuProcessIsSurvived,
    'without WebGL 2, it falls back to 1': stopping.webGl1StandsIn,
  }, unlucky);
  await unlucky.leave();
});
