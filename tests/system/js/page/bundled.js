// What Vite bundles.
import * as fragkit from 'fragkit';
import { askWorker, kernels, models } from './basics.js';
import { run } from './yunet.js';

globalThis.runYunet = run;
globalThis.runAll = async webgl => {
  await kernels(fragkit, webgl);
  await models(fragkit, webgl);
  await askWorker(new Worker(new URL('./bundled-worker.js', import.meta.url), {type: 'module'}), webgl);
};
