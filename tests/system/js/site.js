// The folder where run.sh has installed the package, served on loopback, and Chromium to visit it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const SITE = process.env.SITE, VERSIONS = [2, 1];
export const inCheckout = name => fileURLToPath(new URL(`../../../${name}`, import.meta.url));

const FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--js-flags=--expose-gc', '--enable-precise-memory-info'];
const TYPES = {'.html': 'text/html', '.js': 'text/javascript'};
const THREE = inCheckout('tests/system/js/node_modules/three/build');

/** Calls `work` with a function that opens a page of the site, or any other address. */
export async function inChromium(work) {
  const server = http.createServer((request, response) => {
    const {pathname} = new URL(request.url, 'http://localhost');
    const file = pathname.startsWith('/three/') ? path.join(THREE, path.basename(pathname)) : path.join(SITE, pathname);
    fs.readFile(file, (error, body) =>
      response.writeHead(error ? 404 : 200, {'Content-Type': TYPES[path.extname(file)] ?? 'application/octet-stream'}).end(body));
  });
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));
  const browser = await chromium.launch({executablePath: process.env.CHROMIUM, args: FLAGS});

  async function open(address = 'plain.html') {
    const page = await browser.newPage(), loaded = [], faults = [];
    page.on('pageerror', error => faults.push(error.message));
    page.on('request', request => loaded.push(new URL(request.url()).pathname));
    await page.goto(new URL(address, `http://127.0.0.1:${server.address().port}/`).href);
    /** Runs an export of a module in page/. */
    async function call(...given) {
      const result = await page.evaluate(async ([module, name, ...rest]) =>
        (await import(`/page/${module}.js`))[name](...rest), given);
      assert.deepEqual(faults.splice(0), []);
      return result;
    }
    return {page, loaded, call};
  }

  try {
    await work(open);
  } finally {
    await browser.close();
    server.close();
  }
}

/** Builds index.html with Vite, as it comes, into built/. */
export async function buildWithVite() {
  const {build} = await import('vite');
  await build({root: SITE, configFile: false, base: './', logLevel: 'error', build: {outDir: 'built'}});
}
