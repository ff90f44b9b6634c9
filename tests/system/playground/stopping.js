// Kernels that would freeze a page, and contexts that go away.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { flat, GRADIENT, gradient } from './kernels.js';
import * as inPage from './page.js';
import { plain } from './pictures.js';
import { linkTo } from './user.js';

const blur = await readFile(new URL('../../../samples/kernels/blur.glsl', import.meta.url), 'utf8');

/** With `code` as line 3. */
const large = (code, side = 256) => `@shape(${side}, ${side}) float process(int idx[2]) {
  float x = float(idx[0] + idx[1]);
  ${code}
  return x;
}`;
const nest = (depth, loop) => Array.from({length: depth}, (_, i) => loop(`i${i}`)).join(' ');
const doubling = (count, define) => Array.from({length: count}, (_, i) => define(i + 1, i)).join('\n');

/** Each element is within the limit, and all of them would take hours. */
const SLOW = large('for (int i = 0; i < 20000; i++) x = sin(x) + 1.0;', 2048);

const HOSTILE = {
  'nested loops': [large(`${nest(8, i => `for (int ${i} = 0; ${i} < 30; ${i}++)`)} x += 1.0;`), /take too long[^]*Line 3/],
  'a huge shape': ['@shape(30000, 30000, 3) float process() { return 1.0; }', /too large/],
  'a long thin shape': ['@shape(1, 4000000) float process() { return 1.0; }', /at most 2048/],
  'huge unrolling': [large(`${nest(3, i => `@unroll for (int ${i} = 0; ${i} < 999; ${i}++)`)} x += 1.0;`), /too large|too long/],
  'a macro bomb': [`#define M0 x++;\n${doubling(40, (n, m) => `#define M${n} M${m} M${m}`)}\n${large('M40')}`, /too large/],
  'a tree of calls': [
    `float f0(float x) { return sin(x); }\n${doubling(14, (n, m) => `float f${n}(float x) { return f${m}(f${m}(x)); }`)}\n${large('x = f14(x);')}`,
    /too large/],
  'one long line': [`float process() { return ${'A()+'.repeat(4000)}1.0; }`, /could not be run|too complex|too large/],
  'while (true), with a million uniforms,': [
    `uniform float ${Array.from({length: 16}, (_, i) => `u${i}[65536]`)}; ${large('while (true) x++;')}`,
    /may never end[^]*Line 3/],
  'branches that stall the compiler': [
    large(`for (int i = 0; i < 99; i++) { ${'if (x > 9.0) x *= 0.3; else x += 7.0; '.repeat(40)} }`), /too long to compile/],
};

async function expectUsable(user) {
  await user.write(GRADIENT);
  await user.expectPicture(gradient);
}

export const onBothVersions = {
  async 'x-- for x++ is stopped, at its line'(user, webgl) {
    await user.write(blur.replace('x++', 'x--'));
    assert.match(await user.problem(), webgl === 2 ? /may never end[^]*Line 12/ : /Line 12/);
    await expectUsable(user);
  },

  async 'nested loops that could end early, and do not, are stopped'(user) {
    await user.write(large(nest(3, i => `for (int ${i} = 0; ${i} < 9999 && x >= 0.0; ${i}++)`) + ' x++;', 2));
    assert.match(await user.problem(), /may never end[^]*Line 3/);
  },

  async 'a long loop that does end is right'(user) {
    await user.write(flat(`uniform int n = 30000;
      float count() { float sum = 0.0; for (int i = 0; i < 999999; i++) { if (i == n) break; sum++; } return sum; }`,
    'count() - float(n) + 0.4'));
    await user.expectPicture(plain(2, 2, 0.4, 0.4, 0.4));
  },

  async 'a lost context is replaced, with no help'(user) {
    await user.write(flat('uniform float g = 0.2;', 'g'));
    const worker = user.page.workers().at(-1);
    await worker.evaluate(inPage.loseContextAtNextDraw);
    await user.set('g', '0.6');
    await user.expectPicture(plain(2, 2, 0.6, 0.6, 0.6));
    assert.notEqual(user.page.workers().at(-1), worker);
  },
};

export const once = Object.fromEntries(Object.entries(HOSTILE).map(([name, [source, expected]]) => [
  `${name} in a link leaves the page usable`,
  async user => {
    await user.page.goto(linkTo(source));
    await user.settled(user.page.locator('#kernels :checked', {hasText: 'Shared'}).waitFor({state: 'attached'}));
    assert.match(await user.problem(), expected);
    await expectUsable(user);
  },
]));

/** The page's clock is put forward, in place of waiting. */
export async function slowKernelsAreStopped(user) {
  const {page} = user;
  const skip = seconds => page.clock.fastForward(1000 * seconds);
  await page.clock.install();
  await page.goto(linkTo(SLOW));
  await page.locator('#no-uniforms').waitFor();
  await user.settled(skip(10));
  assert.match(await user.problem(), /^Stopped after 10 seconds/);

  await user.button('Run to the end').click();
  await user.button('Stop').click();
  assert.match(await user.problem(), /^Stopped\n/);

  await user.button('Run to the end').click();
  await user.button('Stop').waitFor();
  await skip(60);
  assert.equal(await user.problem(), undefined);
  await expectUsable(user);
}

export async function endOfGpuProcessIsSurvived(user) {
  await user.write(flat('uniform float g = 0.2;', 'g'));
  const session = await user.page.context().browser().newBrowserCDPSession();
  const {processInfo} = await session.send('SystemInfo.getProcessInfo');
  process.kill(processInfo.find(({type}) => type === 'GPU').id, 'SIGKILL');
  await user.set('g', '0.6');
  for (const canvas of ['#result', '#input']) await user.page.waitForFunction(inPage.isPainted, canvas);
  await user.expectPicture(plain(2, 2, 0.6, 0.6, 0.6));
}

export async function webGl1StandsIn(user) {
  await user.page.addInitScript(inPage.hideWebGl2);
  await user.reload();
  await user.write(GRADIENT);
  await user.expectPicture(gradient);
  assert.ok(await user.field('WebGL 1').isChecked() && await user.field('WebGL 2').isDisabled());
}
