// Runs real models: by fragkit, by its first release, in Chromium, and by ONNX Runtime on the CPU.
// Each run leaves its outputs in a folder, and check() judges all those so far.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const inCheckout = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));
const PYTHON = inCheckout('build-onnx/oracle/bin/python'), DRIVERS = inCheckout('scripts/drivers');
const SKIPPED = 77;

const readJson = (program, args, options) =>
  JSON.parse(execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], ...options }));

const oracle = (...args) => readJson(PYTHON, ['-B', inCheckout('bench/models/oracle.py'), ...args],
  { env: { ...process.env, PYTHONPATH: inCheckout('tests/conformance/onnx') } });

const skip = (what) => console.error(`skipped: ${what}`);

export class Runners {
  #ports = {};
  #contexts;
  #unchecked = [];

  constructor({ build, budget }) {
    Object.assign(this, { build, budget, folder: path.join(build, 'bench', 'models') });
    this.release = path.join(build, 'release', 'build');
  }

  // Those of the models that are there.
  prepare(names) {
    const fresh = names.filter((name) => !(name in this.#ports));
    if (fresh.length && !fs.existsSync(PYTHON)) {
      skip('the models need ONNX Runtime, which scripts/onnx-data installs');
    } else if (fresh.length) {
      const { contexts, models } = oracle('prepare', this.folder, ...fresh);
      this.#contexts = contexts;
      for (const name of fresh) {
        this.#ports[name] = models[name];
        if (!models[name]) skip(`${name} is neither fetched by scripts/onnx-data nor in FRAGKIT_MODELS_DIR`);
      }
    }
    return names.filter((name) => this.#ports[name]);
  }

  hasRelease() {
    return fs.existsSync(path.join(this.release, 'bin', 'time-model'));
  }

  // scripts/drivers/setup says why not.
  hasDriver(driver) {
    const { status } = spawnSync(path.join(DRIVERS, 'setup'), [driver], { stdio: ['ignore', process.stderr, 'inherit'] });
    if (status !== 0 && status !== SKIPPED) throw new Error(`${driver} cannot be set up`);
    return status === 0;
  }

  emptyFolder(...names) {
    const folder = path.join(this.folder, ...names);
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder, { recursive: true });
    return folder;
  }

  #outputFolder(name, side) {
    this.#unchecked.push(this.emptyFolder(name, `${side}-${this.#unchecked.length}`));
    return this.#unchecked.at(-1);
  }

  // `context` is one of tests/conformance/onnx/common.py, and `driver` one of scripts/drivers/run. A cache is off unless its folder is given.
  native(name, { build = this.build, context = 'es300', driver, cache, driverCache, budget = this.budget } = {}) {
    const { target, environment, signs } = this.#contexts[context];
    const [program, ...args] = [...(driver ? [path.join(DRIVERS, 'run'), driver] : []), path.join(build, 'bin', 'time-model'),
      this.#outputFolder(name, build === this.build ? 'fragkit' : 'release'), target, String(budget), ...(cache ? [cache] : [])];
    const env = {
      ...process.env, ...environment, LIBGL_ALWAYS_SOFTWARE: 'true', MESA_SHADER_CACHE_DISABLE: String(!driverCache), MESA_SHADER_CACHE_DIR: driverCache,
    };
    const figures = readJson(program, args, { env, cwd: path.join(this.folder, name) });
    if (!signs.every((sign) => figures.device.includes(sign))) throw new Error(`${figures.device} is no device of the kind ${context}`);
    return figures;
  }

  async inBrowser(name, side) {
    const { timeInBrowser } = await import('../peers/model.js');
    const { version, outputs, ...figures } = await timeInBrowser(side, {
      folder: path.join(this.folder, name), ports: this.#ports[name], dist: inCheckout('build-web/package/dist'), budget: this.budget,
    });
    this.browser = version;
    const folder = this.#outputFolder(name, side);
    for (const [run, lists] of Object.entries(outputs))
      for (const [index, list] of lists.entries()) fs.writeFileSync(path.join(folder, `${run}_${index}.bin`), Float32Array.from(list));
    return figures;
  }

  // The figures of each.
  onCpu(names) {
    return oracle('time', String(this.budget), ...names.map((name) => this.#outputFolder(name, 'cpu')));
  }

  // Throws if an output is wrong.
  check() {
    oracle('check', ...this.#unchecked.splice(0));
  }
}
