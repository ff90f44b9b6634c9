// The parts of the benchmark. Each measures one round, the other side first, and is shown its first round.
// One that is skipped gives no round.
import fs from 'node:fs';
import path from 'node:path';
import { betterPeer, lowest } from './figures.mjs';
import { MODEL_PARTS } from './models.mjs';

export const IDS = JSON.parse(fs.readFileSync(new URL('../peers/workloads.json', import.meta.url))).map(({ id }) => id);
const GENERATION_PASSES = ['--warmup', '10', '--runs', '21'];

// A peer that takes this many times as long as the other in the first round is not timed again.
const HOPELESS = 2;

function contenders(peers) {
  const limit = HOPELESS * lowest(betterPeer(peers), 'steady');
  return Object.fromEntries(Object.entries(peers).filter(([, peer]) => lowest(peer, 'steady') < limit));
}

export const PARTS = {
  workloads: {
    async measure(sides, first) {
      const round = {};
      for (const id of first ? Object.keys(first) : sides.only ?? IDS) {
        if (!IDS.includes(id)) throw new Error(`unknown workload "${id}"; choose from ${IDS.join(', ')}`);
        const peers = await sides.peers(id, first && contenders(first[id].peers));
        round[id] = { peers, ours: sides.fragkit(id, '--host', '--copy')[id] };
      }
      return round;
    },
  },

  network: {
    async measure(sides, first) {
      const peers = await sides.peers('network', first?.peers);
      return { peers, ours: sides.fragkit('network', '--model', path.join(sides.build, 'mobilenet')).network };
    },
  },

  kernels: {
    async measure(sides) {
      return { peers: await sides.peers('unpacked_matmul'), ...sides.fragkit('kernels') };
    },
  },

  sizes: {
    measure(sides, first) {
      const names = first ? Object.keys(first) : (sides.only ?? IDS).map((id) => `${id}.*`);
      return sides.fragkit(names.join(), '--budget', String(Math.ceil(sides.budget / 2)));
    },
  },

  generation: {
    measure(sides) {
      const theirs = sides.preprocessor(...GENERATION_PASSES, sides.capture);
      return { theirs, ours: sides.fragkit('generation', ...GENERATION_PASSES, sides.capture).generation.median_us };
    },
  },

  checks: { measure: (sides) => sides.fragkit('checks', '--model', path.join(sides.build, 'mobilenet')) },

  pictures: { measure: (sides) => sides.fragkit('pictures') },

  fluid: {
    async measure(sides, first) {
      return { peers: await sides.peers('fluid', first?.peers), ...sides.fragkit('fluid') };
    },
  },

  deposit: { measure: (sides) => sides.fragkit('deposit') },

  primitives: { measure: (sides) => sides.fragkit('primitives') },

  transfers: { measure: (sides) => sides.fragkit('transfers') },

  overhead: { measure: (sides) => sides.fragkit('overhead').overhead },

  programs: { once: true, measure: (sides) => sides.fragkit('programs').programs },

  ...MODEL_PARTS,
};
