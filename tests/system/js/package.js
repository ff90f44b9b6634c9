// The installed package: in Node, under tsc, and in Chromium as a plain module and through Vite.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { createServer } from 'vite';
import { buildWithVite, inCheckout, inChromium, SITE, VERSIONS } from './site.js';

const CHECKS = ['kernels', 'pictures', 'graphs', 'sharing', 'waiting', 'lifetimes'];
const MOST_BYTES = {kernels: 220_000, models: 350_000};
const RUNS = 100_000;

const run = (program, ...options) => execFileSync(program, options, {cwd: SITE, stdio: 'inherit'});

/** Each example of a page, and what the comments after its calls of console.log say that they print. */
function examplesOf(page) {
  return [...fs.readFileSync(inCheckout(page), 'utf8').matchAll(/^```js\n([^]*?)^```/gm)].map(([, text]) =>
    ({text, prints: [...text.matchAll(/console\.log\(.*\); +\/\/ (.*)/g)].map(([, line]) => line)}));
}

await test('generate works in Node, where there is no device', () => run('node', 'in-node.js'));
await test('the declarations pass tsc --strict', () => run(inCheckout('bindings/js/node_modules/.bin/tsc'),
  '--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022', '--lib', 'es2022', 'typed.ts'));
await test('it has the library\'s version, and no dependencies', () => {
  const {version, dependencies} = JSON.parse(fs.readFileSync(path.join(SITE, 'node_modules/fragkit/package.json')));
  assert.ok(fs.readFileSync(inCheckout('include/fragkit/base.h'), 'utf8').includes(`FK_VERSION "${version}"`));
  assert.equal(dependencies, undefined);
});

await inChromium(async open => {
  const {page, loaded, call} = await open();

  await test('a page loads little, and less if it has only kernels', async t => {
    for (const [part, most] of Object.entries(MOST_BYTES)) {
      await call('first', part, 2);
      const files = loaded.filter(name => name.includes('/fragkit/'));
      const bytes = files.reduce((sum, name) => sum + gzipSync(fs.readFileSync(path.join(SITE, name))).length, 0);
      t.diagnostic(`${part}: ${bytes} bytes, gzipped`);
      assert.ok(files.length > 0 && bytes <= most, `${part} take ${bytes} bytes`);
    }
  });

  for (const webgl of VERSIONS) {
    for (const module of CHECKS) {
      for (const name of await page.evaluate(async module => Object.keys(await import(`/page/${module}.js`)), module))
        await test(`WebGL ${webgl}: ${name.replace(/[A-Z]/g, letter => ` ${letter.toLowerCase()}`)}`, () => call(module, name, webgl));
    }
    await test(`WebGL ${webgl}: in a worker`, () => call('first', 'inWorker', webgl));
  }
  await test(`memory and GL objects are flat after ${RUNS} runs`, () => call('flatness', 'staysFlat', RUNS));

  for (const file of ['docs/javascript.md', 'bindings/js/README.md'])
    for (const [index, {text, prints}] of examplesOf(file).entries())
      await test(`${file}: example ${index + 1}`, async () => assert.deepEqual(await call('examples', 'follow', text), prints));

  await test('through Vite\'s build', async () => {
    await buildWithVite();
    const built = await open('built/index.html');
    for (const webgl of VERSIONS) await built.page.evaluate(`runAll(${webgl})`);
  });
  await test('through Vite\'s server', async () => {
    const server = await createServer({root: SITE, configFile: false, logLevel: 'error', server: {host: '127.0.0.1'}});
    try {
      await server.listen();
      await (await open(server.resolvedUrls.local[0])).page.evaluate('runAll(2)');
    } finally {
      await server.close();
    }
  });
});
