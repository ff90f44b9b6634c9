// Times a peer on a workload: in Chromium, and again with its recorded draws replayed natively.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {ENV, openBrowser} from './browser.js';
import * as gpuio from './page/gpuio.js';
import * as ort from './page/ort.js';
import * as tfjs from './page/tfjs.js';

export const WORKLOADS = JSON.parse(fs.readFileSync(new URL('workloads.json', import.meta.url)));

// These are the reference's alone.
const NETWORK = {id: 'network', page: 'network', configs: {ort: ['packed', 'unpacked']}};
const UNPACKED_MATMUL = {...WORKLOADS.find(w => w.id === 'matmul_512'), id: 'unpacked_matmul', configs: {ort: ['unpacked']}};

const FLUID = {id: 'fluid', side: 512, reference: 'fluid', configs: {gpuio: gpuio.configs()}};

export const EVERYTHING = [...WORKLOADS, NETWORK, UNPACKED_MATMUL, FLUID];

const configsOf = workload => workload.configs ?? {tfjs: tfjs.configs(workload), ort: ort.configs(workload)};

const brief = error => error.message.split('\n')[0].replace(/^page\.evaluate: (Error: )?/, '');

// Takes the paths `build`, `out` and `chromium`, and the `budget` for sampling one figure, in ms.
export async function openPeers({build, out, budget, chromium}) {
  const replayProgram = path.resolve(build, 'bin', 'replay-peer');
  if (!fs.existsSync(replayProgram)) throw new Error(`${replayProgram} is missing: build the project first`);
  const {version, renderer, received, openPage, close} = await openBrowser(path.join(build, 'mobilenet'), {executablePath: chromium});

  // Replays the trace just received. Its texels are then deleted, and what stays serves `replay-peer --seeded`.
  function replay(directory) {
    fs.rmSync(directory, {recursive: true, force: true});
    fs.mkdirSync(directory, {recursive: true});
    for (const [name, data] of received) fs.writeFileSync(path.join(directory, name), data);
    try {
      const {renderer: native, ...times} = JSON.parse(execFileSync(replayProgram, [String(budget)], {cwd: directory, env: ENV}));
      if (!native.includes('llvmpipe')) throw new Error(`the replay's renderer is not llvmpipe: ${native}`);
      return times;
    } finally {
      for (const name of received.keys()) if (name.endsWith('.rgba')) fs.rmSync(path.join(directory, name));
    }
  }

  // A page that is ready to be timed in that configuration, or else why it fails.
  async function prepare(workload, peer, config) {
    const page = await openPage(workload.page ?? 'measure');
    try {
      await page.call('prepare', peer, workload, config);
      return {peer, config, page};
    } catch (error) {
      await page.close();
      return {peer, config, error: brief(error)};
    }
  }

  // Side by side, except for the network, whose first result is timed as it is prepared.
  async function prepareAll(workload, configs) {
    const pending = [];
    for (const [peer, list] of Object.entries(configs))
      for (const config of list) {
        const entry = prepare(workload, peer, config);
        pending.push(workload === NETWORK ? await entry : entry);
      }
    return Promise.all(pending);
  }

  // Of one peer's entries, measures the fastest that gave the right answer.
  async function measureFastest(workload, entries) {
    const tried = Object.fromEntries(entries.map(({config, error}) => [config, error]));
    const candidates = entries.filter(({page}) => page);
    for (let turn = 0; turn < 3 && candidates.length > 1; turn++) // in turns, so that a noisy moment does not decide
      for (const {config, page} of candidates) tried[config] = Math.min(tried[config] ?? Infinity, await page.call('screen'));
    const [best, ...slower] = candidates.sort((a, b) => tried[a.config] - tried[b.config]);
    await Promise.all(slower.map(({page}) => page.close()));
    if (!best) return {error: 'no configuration works', tried};
    try {
      received.clear();
      const inBrowser = await best.page.call('measure', budget).finally(best.page.close);
      return {...inBrowser, config: best.config, ...replay(path.resolve(out, 'traces', `${workload.id}.${best.peer}`)), tried};
    } catch (error) {
      return {error: brief(error), tried};
    }
  }

  // Takes the configurations to try, by peer, and returns the figures by peer.
  async function benchmark(workload, configs = configsOf(workload)) {
    const entries = await prepareAll(workload, configs), figures = {};
    for (const peer of Object.keys(configs)) figures[peer] = await measureFastest(workload, entries.filter(entry => entry.peer === peer));
    return figures;
  }

  return {version, renderer, benchmark, close};
}
