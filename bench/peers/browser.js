// Chromium on Mesa llvmpipe, with a server on loopback for the scripts of page/.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import {buffer} from 'node:stream/consumers';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {chromium} from 'playwright-core';

export const ENV = {...process.env, EGL_PLATFORM: 'surfaceless', LIBGL_ALWAYS_SOFTWARE: 'true', MESA_SHADER_CACHE_DISABLE: 'true'};
const FLAGS = [
  '--headless', '--no-first-run', '--disable-background-networking', '--disable-component-update',
  '--disable-sync', '--disable-quic', '--enable-gpu', '--ignore-gpu-blocklist', '--use-gl=angle',
  '--use-angle=gles-egl', '--disable-gpu-program-cache', '--disable-gpu-shader-disk-cache', '--disable-gpu-watchdog',
];
const SETTLE_MS = 400; // Chromium goes on freeing a closed page, which must not slow the next timing.
const here = path.dirname(fileURLToPath(import.meta.url));

// Serves the scripts, the hand-written shaders and the files of the folders `model` and `dist`, and collects the trace files that a page sends in `received`.
async function serve(model, dist, received) {
  const server = http.createServer(async (request, response) => {
    const {pathname} = new URL(request.url, 'http://localhost'), name = path.basename(pathname);
    // Cross-origin isolation gives performance.now() its full resolution.
    const send = (type, body) => response.writeHead(200, {
      'Content-Type': type, 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp',
    }).end(body);
    const sendFile = (type, file) => (fs.existsSync(file) ? send(type, fs.readFileSync(file)) : response.writeHead(404).end());
    if (request.method === 'PUT' && /^\/trace\/\w+\.\w+$/.test(pathname)) {
      received.set(name, await buffer(request));
      response.end();
    } else if (pathname === '/') send('text/html', '<!doctype html><title>peer-bench</title>');
    else if (/^\/(page|node_modules)\/.*\.js$/.test(pathname)) sendFile('text/javascript', path.join(here, pathname));
    else if (/^\/shaders\/\w+\.hand\.glsl$/.test(pathname)) sendFile('text/plain', path.join(here, '..', pathname));
    else if (/^\/model\/\w+\.\w+$/.test(pathname)) sendFile('application/octet-stream', path.join(model, name));
    else if (dist && /^\/package\/[\w-]+\.js$/.test(pathname)) sendFile('text/javascript', path.join(dist, name));
    else response.writeHead(404).end();
  });
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));
  return server;
}

export async function openBrowser(model, {dist, executablePath = process.env.CHROMIUM ?? '/usr/bin/chromium'}) {
  const browser = await chromium.launch({executablePath, args: FLAGS, env: ENV});
  const received = new Map(), server = await serve(model, dist, received), context = await browser.newContext();

  // A fresh page, whose call() runs an export of that module of page/.
  async function openPage(module) {
    const page = await context.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return {
      call: (...call) => page.evaluate(
        async ([file, name, ...args]) => (await import(`/page/${file}.js`))[name](...args), [module, ...call]),
      close: () => page.close().then(() => sleep(SETTLE_MS)),
    };
  }

  async function close() {
    await browser.close();
    server.close();
  }

  try {
    const probe = await openPage('common'), renderer = await probe.call('renderer').finally(probe.close);
    if (!renderer.includes('llvmpipe')) throw new Error(`the renderer is not llvmpipe: ${renderer}`);
    return {version: browser.version(), renderer, received, openPage, close};
  } catch (error) {
    await close();
    throw error;
  }
}
