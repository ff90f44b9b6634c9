// Usage: node tools/build.js MODULES PACKAGE
// Makes the package in the folder PACKAGE, from the modules that CMake has linked in MODULES.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs/promises';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import zopfli from '@gfx/zopfli';
import {build, transform} from 'esbuild';
import {split} from './split.js';

const [modules, target] = process.argv.slice(2);
const source = name => fileURLToPath(new URL(`../${name}`, import.meta.url));
const dist = path.join(target, 'dist');

async function importSource(name) {
  const {code} = await transform(await fs.readFile(source(name), 'utf8'), {loader: 'ts'});
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

/** Further iterations gain less than a thousandth. */
async function deflate(bytes) {
  const deflated = await zopfli.zlibAsync(bytes, {numiterations: 1, blocksplittingmax: 0});
  return Buffer.from(deflated).toString('base64');
}

async function makeParts() {
  const {toStreams, fromStreams} = await importSource('src/streams.ts');
  function pack(module) {
    const streams = toStreams(module);
    assert.ok(module.equals(fromStreams(streams.buffer)), 'src/streams.ts does not restore the module');
    return deflate(streams);
  }
  const {kernels, graphs, data} = await split(modules);
  return {kernels: {code: await pack(kernels)}, graphs: {code: await pack(graphs), data: await deflate(data)}};
}

/** Making the parts takes most of the time, so they are kept until a module changes. */
async function embed() {
  const kept = path.join(modules, 'parts.json');
  const changed = async file => (await fs.stat(file).catch(() => ({mtimeMs: 0}))).mtimeMs;
  const inputs = [path.join(modules, 'module-whole.wasm'), path.join(modules, 'module-kernels.wasm'),
    ...['tools/build.js', 'tools/split.js', 'src/streams.ts'].map(source)];
  if (await changed(kept) < Math.max(...await Promise.all(inputs.map(changed))))
    await fs.writeFile(kept, JSON.stringify(await makeParts()));
  const parts = JSON.parse(await fs.readFile(kept, 'utf8'));
  return {
    name: 'embedded',
    setup({onResolve, onLoad}) {
      onResolve({filter: /^embedded:/}, ({path}) => ({path: path.split(':')[1], namespace: 'embedded'}));
      onLoad({filter: /./, namespace: 'embedded'}, ({path}) => ({
        contents: Object.entries(parts[path]).map(([name, text]) => `export const ${name} = '${text}';`).join('\n'),
      }));
    },
  };
}

async function writeManifest() {
  const manifest = JSON.parse(await fs.readFile(source('package.json'), 'utf8'));
  const header = await fs.readFile(source('../../include/fragkit/base.h'), 'utf8');
  const [, version] = header.match(/#define FK_VERSION "(.*)"/);
  await fs.writeFile(path.join(target, 'package.json'),
    JSON.stringify({...manifest, version, private: undefined, devDependencies: undefined}, null, 2));
}

await fs.rm(dist, {recursive: true, force: true});
await build({
  entryPoints: {fragkit: source('src/index.ts')}, outdir: dist, plugins: [await embed()],
  bundle: true, splitting: true, format: 'esm', target: 'es2022', minify: true,
});
execFileSync(source('node_modules/.bin/tsc'), ['--project', source('.'), '--outDir', dist], {stdio: 'inherit'});
await writeManifest();
await fs.copyFile(source('README.md'), path.join(target, 'README.md'));
await fs.copyFile(source('../../LICENSE'), path.join(target, 'LICENSE'));
