// The fluid in gpu-io, whose users write fragment shaders themselves. It gets the benchmark's hand-written ones.
/* global GPUIO */
import {ITERATIONS} from './fluid.js';

export const scripts = ['gpu-io/dist/gpu-io.min.js'];

// Whether the sampler interpolates, or the shader.
export const configs = () => ['filtered', 'nearest'];

const SAMPLERS = {advect: ['V', 'Force'], divergence: ['V'], jacobi: ['P', 'Divergence'], project: ['V', 'P'], dye: ['Dye', 'V']};

// Without comments, since gpu-io would take the ends of their lines away with them.
const download = async name => (await (await fetch(`/shaders/${name}.hand.glsl`)).text()).replace(/\/\/.*/g, '');

export async function open({side}, inputs, config) {
  const {GPUComposer, GPULayer, GPUProgram, FLOAT, INT, LINEAR, NEAREST, REPEAT} = GPUIO;
  const composer = new GPUComposer({canvas: document.createElement('canvas')}), filtered = config.has('filtered');

  const common = `#define SIZE vec2(${side})\n#define FILTERED ${+filtered}\n${await download('common')}`, sources = {};
  for (const name of Object.keys(SAMPLERS)) sources[name] = common + (await download(name)).replace(/\buv\b/g, 'v_uv');
  let programs = {};
  function run(name, input, output) {
    const uniforms = () => SAMPLERS[name].map((sampler, unit) => ({name: sampler, value: unit, type: INT}));
    programs[name] ??= new GPUProgram(composer, {name, fragmentShader: sources[name], uniforms: uniforms()});
    composer.step({program: programs[name], input, output});
  }

  const layer = (name, numComponents, more) =>
    new GPULayer(composer, {name, numComponents, dimensions: [side, side], type: FLOAT, filter: NEAREST, wrapX: REPEAT, wrapY: REPEAT, ...more});
  const given = (name, filter = NEAREST) => layer(name, inputs[name].channels, {filter, array: Float32Array.from(inputs[name].data)});
  const interpolated = filtered ? LINEAR : NEAREST;
  const velocity = given('velocity', interpolated), force = given('force'), pressure = given('pressure'), dye = given('dye', interpolated);
  const advected = layer('advected', 2), divergence = layer('divergence', 1);
  const next = {velocity: layer('projected', 2), pressure: layer('relaxed', 1, {numBuffers: 2}), dye: layer('carried', 3)};

  function step() {
    run('advect', [velocity, force], advected);
    run('divergence', [advected], divergence);
    for (let i = 0; i < ITERATIONS; i++) run('jacobi', [i ? next.pressure : pressure, divergence], next.pressure);
    run('project', [advected, next.pressure], next.velocity);
    run('dye', [dye, next.velocity], next.dye);
  }

  return {
    gl: composer.gl,
    run: step,
    result() {
      step();
      return Object.fromEntries(Object.entries(next).map(([name, output]) => [name, output.getValues()]));
    },
    forgetPrograms: () => (programs = {}),
  };
}
