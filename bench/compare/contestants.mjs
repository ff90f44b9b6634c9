// Runs the programs that are compared: fragkit-bench, the peers, the reference's preprocessor, and what runs real models.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Runners } from './runners.mjs';

const ENV = { ...process.env, LIBGL_ALWAYS_SOFTWARE: 'true' };

const run = (program, args) => execFileSync(program, args, { encoding: 'utf8', env: ENV, stdio: ['ignore', 'pipe', 'inherit'] });

export class Contestants {
  #peers;

  constructor({ build, capture, budget, only }) {
    Object.assign(this, { build, capture, budget: Number(budget), scratch: path.join(build, 'bench') });
    this.listed = this.#fragkit('--list').trim().split('\n').map((line) => {
      const [id, work, unit, ...shapes] = line.split(/ +/);
      return { id, work: Number(work), unit, shapes };
    });
    this.only = only?.split(',');
    this.runners = new Runners(this);
  }

  // The version of Chromium, once it has run.
  get browser() {
    return this.#peers?.version ?? this.runners.browser;
  }

  #fragkit(...args) {
    return run(path.join(this.build, 'bin', 'fragkit-bench'), args);
  }

  driver() {
    const driver = this.#fragkit('--only', 'device').trim();
    if (!driver.includes('llvmpipe')) throw new Error(`the peers run on llvmpipe, but fragkit on ${driver}`);
    return driver;
  }

  cores() {
    return Number(run('nproc', []));
  }

  // The figures by id, each with what --list says of it.
  fragkit(only, ...args) {
    const file = path.join(this.scratch, 'fragkit.json');
    this.#fragkit('--only', only, '--budget', String(this.budget), '--json', file, ...args);
    const figures = JSON.parse(fs.readFileSync(file, 'utf8'));
    for (const listed of this.listed) if (figures[listed.id]) Object.assign(figures[listed.id], listed);
    return figures;
  }

  // The peers' module needs npm packages, which some parts do without.
  async #openPeers() {
    const module = await import('../peers/peers.js');
    this.#peers ??= await module.openPeers({ build: this.build, out: path.join(this.scratch, 'peers'), budget: this.budget });
    return module;
  }

  // The figures by peer. Given those of the first round, it times only the configurations that won there.
  async peers(id, first) {
    const { EVERYTHING } = await this.#openPeers();
    const workload = EVERYTHING.find((w) => w.id === id);
    const winners = first && Object.fromEntries(Object.entries(first).map(([peer, { config }]) => [peer, [config]]));
    const figures = await this.#peers.benchmark(workload, winners);
    if (Object.values(figures).some(({ error }) => error)) throw new Error(`a peer fails on ${id}: ${JSON.stringify(figures)}`);
    return figures;
  }

  // Microseconds for the median captured case.
  preprocessor(...args) {
    const script = fileURLToPath(new URL('../../tests/conformance/reference/capture/bench.js', import.meta.url));
    return Number(run(process.execPath, [script, ...args]).match(/^median of \d+ cases\t([\d.]+) us$/m)[1]);
  }

  async close() {
    await this.#peers?.close();
  }
}
