// The parts of the benchmark that run real models. A round counts only once all its outputs are checked.

export const VISION_MODELS = ['ultraface', 'yunet', 'fastestdet', 'ocr_det', 'ocr_rec', 'ocr_cls'];
const RELEASE_RUNS = [...VISION_MODELS, 'oww_mel', 'oww_embed', 'oww_alexa'];
const REFERENCE_RUNS = ['ultraface', 'oww_alexa'];
export const MODELS = [
  ...VISION_MODELS, 'deimv2', 'squeezenet_fp16', 'gtcrn', 'silero_op18', 'silero_v6', 'oww_mel', 'oww_embed', 'oww_alexa', 'oww_jarvis',
];

// `driver` is its name for scripts/drivers/run. ANGLE has no cache but one that its host supplies.
export const DRIVERS = [
  { title: 'llvmpipe', sign: /^llvmpipe/, hasCache: true },
  { title: 'llvmpipe of Mesa 25', driver: 'mesa25', sign: /^llvmpipe.*Mesa 25/, hasCache: true },
  { title: 'Zink', driver: 'zink', sign: /^zink/, hasCache: true },
  { title: 'ANGLE', driver: 'angle', sign: /^ANGLE/ },
];

// Of ONNX Runtime Web's figures by configuration, the lowest in one field.
export const best = (configs, field) => Math.min(...Object.values(configs).map((figures) => figures[field]));

// Given the first round's figures, it times only the configurations that won either there.
async function reference(runners, name, first) {
  const hasWon = (config) => ['first_ms', 'steady_ms'].some((field) => first[config][field] === best(first, field));
  const figures = {};
  for (const config of ['packed', 'unpacked'].filter((config) => !first || hasWon(config))) figures[config] = await runners.inBrowser(name, config);
  return figures;
}

// A part whose rounds hold figures by model. --only chooses among the possible ones. It is skipped if none is there.
const ofModels = ({ usual, possible = usual, measure, complete }) => ({
  async measure({ runners, only }, first) {
    const unknown = only?.find((name) => !possible.includes(name));
    if (unknown) throw new Error(`unknown model "${unknown}"; choose from ${possible.join(', ')}`);
    const names = runners.prepare(first ? Object.keys(first) : only ?? usual);
    if (!names.length) return undefined;
    const round = {};
    for (const name of names) round[name] = await measure(runners, name, first?.[name]);
    complete?.(runners, round);
    runners.check();
    return round;
  },
});

function besideRelease(runners, name) {
  return {
    release: RELEASE_RUNS.includes(name) && runners.hasRelease() ? runners.native(name, { build: runners.release }) : undefined,
    ours: runners.native(name),
  };
}

function addCpu(runners, round) {
  const names = Object.keys(round);
  for (const [index, figures] of runners.onCpu(names).entries()) round[names[index]].cpu = figures;
}

async function besideReference(runners, name, first) {
  return { reference: await reference(runners, name, first?.reference), ours: runners.native(name) };
}

// Each state of the two caches, in a process of its own.
function firstResults(runners, name, { title, driver, sign, hasCache }) {
  function run(caches) {
    const figures = runners.native(name, { driver, budget: 0, ...caches });
    if (!sign.test(figures.device)) throw new Error(`${figures.device} is not ${title}`);
    return figures;
  }
  // Mesa goes on filling its cache in the first process that reads from it.
  function runWarm(caches) {
    run(caches);
    return run(caches);
  }
  const cache = runners.emptyFolder('caches', 'ours'), driverCache = runners.emptyFolder('caches', 'drivers');
  return {
    none: run({}),
    filling: run({ cache, driverCache }),
    oursAlone: run({ cache }),
    ...(hasCache && {
      oursAndEmpty: run({ cache, driverCache: runners.emptyFolder('caches', 'empty') }),
      driversAlone: runWarm({ driverCache }),
      both: runWarm({ cache, driverCache }),
    }),
  };
}

function onEachDriver(runners, name) {
  const present = DRIVERS.filter(({ driver }) => !driver || runners.hasDriver(driver));
  return Object.fromEntries(present.map((driver) => [driver.title, firstResults(runners, name, driver)]));
}

function floatsAndBytes(runners, name) {
  runners.prepare([`${name}_int8`]);
  return { floats: runners.native(name, { context: 'es2' }), quantised: runners.native(`${name}_int8`, { context: 'es2' }) };
}

const onBothTargets = (runners, name) => ({ es300: runners.native(name), es100: runners.native(name, { context: 'es100' }) });

async function throughPackage(runners, name, first) {
  return { ...await besideReference(runners, name, first), package: await runners.inBrowser(name, 'package') };
}

export const MODEL_PARTS = {
  models: ofModels({ usual: MODELS, measure: besideRelease, complete: addCpu }),
  reference: ofModels({ usual: REFERENCE_RUNS, measure: besideReference }),
  cache: ofModels({ usual: ['yunet'], possible: MODELS, measure: onEachDriver }),
  es100: ofModels({ usual: ['ultraface', 'yunet'], possible: MODELS, measure: onBothTargets }),
  quantised: ofModels({ usual: ['yunet'], measure: floatsAndBytes }),
  package: ofModels({ usual: ['ultraface'], measure: throughPackage }),
};
