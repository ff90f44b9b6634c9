// The basics, with the package as a plain module.
import * as fragkit from 'fragkit';
import * as basics from './basics.js';

export const kernels = webgl => basics.kernels(fragkit, webgl);
export const models = webgl => basics.models(fragkit, webgl);
export const inWorker = webgl => basics.askWorker(new Worker('/page/plain-worker.js', {type: 'module'}), webgl);
