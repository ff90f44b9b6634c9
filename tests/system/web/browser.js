// Drives the sample page and the checks in headless Chromium, on WebGL 2 and WebGL 1.
// run.sh builds them, and sets FRAGKIT_BUILD_DIR and CHROMIUM.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import * as inPage from './page.js';
import * as pictures from './pictures.js';

const FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const PATIENCE_MS = 60_000;
const READ_STARTS_MS = 500;
const VERSIONS = [2, 1];
const build = process.env.FRAGKIT_BUILD_DIR;

/** The sample page, as its user sees it. */
class Sample {
  constructor(page) {
    this.page = page;
  }

  async settled(action) {
    await action;
    await this.page.waitForSelector('main[aria-busy=false]');
  }

  use(webgl) {
    return this.settled(this.page.getByText(`WebGL ${webgl}`, {exact: true}).click());
  }

  choose(label) {
    return this.settled(this.page.selectOption('#examples', {label}));
  }

  type(selector, text) {
    return this.settled(this.page.fill(selector, text));
  }

  /** Undefined if none is shown. */
  async error() {
    return await this.page.isVisible('#error') ? this.page.textContent('#error') : undefined;
  }

  /** Returns the picture. At least 95% of it is compared, to one step of its 8 bits. */
  async expectPicture(wanted) {
    assert.equal(await this.error(), undefined);
    const {height, width, bytes} = await this.page.evaluate(inPage.readPicture);
    assert.deepEqual([height, width], [wanted.height, wanted.width]);
    const found = pictures.fromBytes(height, width, Buffer.from(bytes, 'base64'));
    let compared = 0;
    for (let i = 0; i < height * width * 3; i++) {
      const place = [Math.floor(i / 3 / width), Math.floor(i / 3) % width, i % 3];
      const value = wanted.at(...place);
      if (value === undefined) continue;
      compared++;
      if (!(Math.abs(found.at(...place) - value) <= 1 / 255))
        assert.fail(`[${place}] is ${found.at(...place)}, expected ${value}`);
    }
    assert.ok(compared >= 0.95 * height * width * 3, `only ${compared} values were compared`);
    return found;
  }

  screenshot(name) {
    return this.page.screenshot({path: join(build, `${name}.png`)});
  }
}

const GRADIENT = `@shape(3, 5, 3)
float process(int idx[3]) {
    return float(50 * idx[0] + 20 * idx[1] + 7 * idx[2]) / 255.0;
}`;
const gradient = {height: 3, width: 5, at: (y, x, c) => (50 * y + 20 * x + 7 * c) / 255};

async function testExamples(sample, webgl) {
  await sample.choose('Mandelbrot set');
  await sample.use(webgl);
  assert.deepEqual(await sample.page.evaluate(inPage.liveContextVersions), [webgl]);
  const shader = await sample.page.textContent('#shader');
  assert.match(shader, /escape_time[^]*void main\(\)/);
  assert.equal(shader.startsWith('#version 300 es'), webgl === 2);
  await sample.expectPicture(pictures.mandelbrot([-0.6, 0], 3.4));
  await sample.screenshot(`webgl${webgl}`);

  await sample.choose('Rosette');
  const input = await sample.expectPicture(pictures.rosette(7));
  await sample.type('[name=petals]', '4');
  await sample.expectPicture(pictures.rosette(4));
  await sample.choose('Gaussian blur');
  await sample.expectPicture(pictures.blur(input));
  await sample.choose('Edges');
  await sample.expectPicture(pictures.edges(input, 1.5));
}

async function testErrors(sample, webgl) {
  await sample.choose('Edges');
  await sample.type('[name=gain]', '1, 2');
  assert.match(await sample.error(), /gain/);

  await sample.type('#source', 'int process() { return 1; }');
  assert.match(await sample.error(), /int32/);

  await sample.type('#source', GRADIENT.replace('idx[1]', 'ix[1]'));
  const [place, line, caret] = (await sample.error()).split('\n');
  assert.match(place, /^edges\.glsl:3:37: error: .*'ix'/);
  assert.equal(line.slice(caret.indexOf('^')).slice(0, 5), 'ix[1]');
  assert.equal(await sample.page.textContent('#lines .faulty'), '3');
  await sample.screenshot(`webgl${webgl}-error`);

  await sample.type('#source', GRADIENT);
  await sample.expectPicture(gradient);
}

async function testLoss(sample) {
  await sample.page.evaluate(inPage.loseLatestContext);
  await sample.type('#source', `${GRADIENT}\n`);
  assert.match(await sample.error(), /context is lost/);
  await sample.type('#source', GRADIENT);
  await sample.expectPicture(gradient);
}

async function testSample(t, page) {
  const faults = [];
  page.on('pageerror', error => faults.push(error.message));
  page.on('request', request => /^(file|data):/.test(request.url()) || faults.push(request.url()));
  await page.addInitScript(inPage.recordContexts);
  const sample = new Sample(page);
  await sample.settled(page.goto(pathToFileURL(join(build, 'web/index.html')).href));
  for (const webgl of VERSIONS) {
    await t.test(`WebGL ${webgl}: the examples match the CPU`, () => testExamples(sample, webgl));
    await t.test(`WebGL ${webgl}: errors are shown, then go`, () => testErrors(sample, webgl));
    await t.test(`WebGL ${webgl}: a lost context is replaced`, () => testLoss(sample));
  }
  assert.deepEqual(faults, []);
}

async function testChecks(t, page) {
  await page.addScriptTag({path: join(build, 'checks.js')});
  const names = await page.evaluate(inPage.listChecks);
  assert.ok(names.length > 0);
  for (const webgl of VERSIONS) {
    const run = (title, check, argument) => t.test(`WebGL ${webgl}: ${title}`, async () =>
      assert.deepEqual(await page.evaluate(check, argument), []));
    for (const name of names)
      await run(name.replace('_check_', '').replaceAll('_', ' '), inPage.runCheck, [name, webgl]);
    await run('a restored context needs a new device', inPage.checkRestoring, webgl);
  }
}

const launch = () => chromium.launch({executablePath: process.env.CHROMIUM, args: FLAGS});

/** In a browser of its own, since one that has lost its GPU process may refuse WebGL. */
async function testEndOfGpuProcess(webgl) {
  const browser = await launch();
  try {
    const page = await browser.newPage({offline: true});
    await page.addScriptTag({path: join(build, 'checks.js')});
    await page.evaluate(inPage.listChecks);
    const drawing = page.waitForEvent('console', message => message.text() === 'drawing');
    const complaints = page.evaluate(inPage.runCheck, ['_read_while_gpu_process_ends', webgl]);
    await drawing;
    await setTimeout(READ_STARTS_MS);
    const session = await browser.newBrowserCDPSession();
    const {processInfo} = await session.send('SystemInfo.getProcessInfo');
    process.kill(processInfo.find(({type}) => type === 'GPU').id, 'SIGKILL');
    assert.deepEqual(await complaints, []);
  } finally {
    await browser.close();
  }
}

await test('in Chromium', async t => {
  for (const webgl of VERSIONS)
    await t.test(`WebGL ${webgl}: a read fails if the GPU process ends`,
      () => testEndOfGpuProcess(webgl));
  const browser = await launch();
  const newPage = async () => {
    const page = await browser.newPage({offline: true, viewport: {width: 1440, height: 860}});
    page.setDefaultTimeout(PATIENCE_MS);
    return page;
  };
  try {
    await t.test('the C API', async t => testChecks(t, await newPage()));
    await t.test('the sample page', async t => testSample(t, await newPage()));
  } finally {
    await browser.close();
  }
});
