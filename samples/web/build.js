// Usage: node build.js SITE
// Bundles the page into the folder SITE. Its script is a classic one with the worker's inside it, so
// that it also works when it is opened as a file.
import fs from 'node:fs/promises';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';

const [site] = process.argv.slice(2);
const source = name => fileURLToPath(new URL(name, import.meta.url));
const common = {bundle: true, minify: true, format: 'iife', target: 'es2022'};

// fragkit loads its operators and models on first use, which here never comes.
const withoutModels = {
  name: 'without-models',
  setup: ({onResolve}) => onResolve({filter: /./}, ({kind}) => kind === 'dynamic-import' ? {external: true} : null),
};
const {outputFiles: [worker]} = await build({
  ...common, entryPoints: [source('worker/main.ts')], plugins: [withoutModels], write: false,
});

const withWorker = {
  name: 'with-worker',
  setup({onResolve, onLoad}) {
    onResolve({filter: /^embedded:worker$/}, () => ({path: 'worker', namespace: 'embedded'}));
    onLoad({filter: /./, namespace: 'embedded'}, () => ({contents: worker.text, loader: 'text'}));
  },
};
await build({
  ...common, plugins: [withWorker], loader: {'.glsl': 'text'}, outdir: site,
  entryPoints: [{in: source('page/main.ts'), out: 'page'}, source('page/page.css')],
});
await fs.copyFile(source('index.html'), path.join(site, 'index.html'));
