// What the page needs to know of a kernel, from its reflection.
import type { Uniform as Declared, Reflection } from 'fragkit';
import type { Compiled } from '../common/protocol';
import { describeUniform, type Uniform } from '../common/uniforms';
import { driverOf, type Wiring } from './wiring';

/** A short kernel can declare millions of values, and fields for those would freeze the page. */
const MOST_CONTROLS = 64, LONGEST_ARRAY = 64;

export function uniformOf({name, type, array_length: length, default: defaults}: Declared): Uniform {
  return describeUniform(name, type, length, defaults ?? undefined);
}

export function describe(source: string, {fragment, uniforms, samplers}: Reflection, wiring: Wiring): Compiled {
  const isIdleShadertoys = ({name, uniform}: Declared): boolean =>
    wiring.isShadertoy && !uniform && /^i[A-Z]/.test(name);
  const own = uniforms.filter(declared => !driverOf(declared) && !isIdleShadertoys(declared));
  const offered = own.filter(({array_length: length}) => length <= LONGEST_ARRAY).slice(0, MOST_CONTROLS);
  const driven = uniforms.filter(declared => declared.uniform && driverOf(declared)).map(({name}) => name);
  return {
    source,
    shader: fragment,
    uniforms: offered.map(uniformOf),
    hasMoreUniforms: offered.length < own.length,
    isAnimated: wiring.feedback !== undefined || driven.some(name => name !== 'iMouse'),
    readsPicture: samplers.some(({name, uniform}) => uniform && wiring.pictures.includes(name)),
    readsMouse: driven.includes('iMouse'),
  };
}
