// Usage: node tools/build.js MODULES PACKAGE
// Makes the package in the folder PACKAGE, from the modules that CMake has linked in MODULES.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs/promises';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {deflateSync} from 'node:zlib';
import {build} from 'esbuild';
import {split} from './split.js';

const [modules, target] = process.argv.slice(2);
const source = name => fileURLToPath(new URL(`../${name}`, import.meta.url));
const dist = path.join(target, 'dist');

/** Splitting takes most of the time, so its result is kept until a module changes. */
async function embed() {
  const kept = path.join(modules, 'parts.json');
  const changed = async file => (await fs.stat(file).catch(() => ({mtimeMs: 0}))).mtimeMs;
  const inputs = [path.join(modules, 'module-whole.wasm'), path.join(modules, 'module-kernels.wasm'), source('tools/split.js')];
  if (await changed(kept) < Math.max(...await Promise.all(inputs.map(changed)))) {
    const pack = (_, value) => value.type === 'Buffer'
      ? deflateSync(Buffer.from(value), {level: 9, memLevel: 7}).toString('base64') : value;
    await fs.writeFile(kept, JSON.stringify(await split(modules), pack));
  }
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
