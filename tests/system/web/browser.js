// Drives the checks of the C API in headless Chromium, on WebGL 2 and WebGL 1.
// run.sh builds them, and sets FRAGKIT_BUILD_DIR and CHROMIUM.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import * as inPage from './page.js';

const FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const READ_STARTS_MS = 500;
const VERSIONS = [2, 1];
const build = process.env.FRAGKIT_BUILD_DIR;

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
  try {
    await t.test('the C API', async t => testChecks(t, await browser.newPage({offline: true})));
  } finally {
    await browser.close();
  }
});
