// What a kernel is given here, by the names that it uses.
import type { Uniform as Declared } from 'fragkit';
import type { Request } from '../common/protocol';

export interface Wiring {
  isShadertoy: boolean;
  /** It says how large its result is. */
  hasShape: boolean;
  /** The inputs that get the picture. */
  pictures: string[];
  /** The one that gets the last result, if it is used. */
  feedback: string | undefined;
  /** What a pixel of the result is like: the shape of that, and its type. */
  pixel: { shape: number[]; dtype: 'float32' | 'int32' };
}

/** An input's shape decides the types in a kernel, so this cannot wait for the generator. */
function pixelOf(code: string): Wiring['pixel'] {
  const [, type = '', parameters = ''] = /\b(\w+)\s+process\s*\(([^()]*)/.exec(code) ?? [];
  const width = /vec(\d)$/.exec(type)?.[1];
  const scalarShape = /\[\s*2\s*]/.test(parameters) ? [] : [3];
  return {shape: width ? [Number(width)] : scalarShape, dtype: type.startsWith('i') ? 'int32' : 'float32'};
}

export function wiringOf(source: string): Wiring {
  const code = source.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, ' ');
  const isShadertoy = /\bmainImage\b/.test(code);
  const feedback = isShadertoy ? 'iChannel1' : 'Previous';
  return {
    isShadertoy,
    hasShape: code.includes('@shape'),
    pictures: isShadertoy ? ['iChannel0', 'iChannel2', 'iChannel3'] : ['A'],
    feedback: code.includes(feedback) ? feedback : undefined,
    pixel: isShadertoy ? {shape: [4], dtype: 'float32'} : pixelOf(code),
  };
}

export interface Moment extends Pick<Request, 'seconds' | 'mouse'> {
  step: number;
  /** Since the step before. */
  interval: number;
}

function today(): number[] {
  const now = new Date();
  const seconds = (now.getTime() - new Date(now).setHours(0, 0, 0, 0)) / 1000;
  return [now.getFullYear(), now.getMonth(), now.getDate(), seconds];
}

/** By their declarations. These get no control. */
const DRIVEN = new Map<string, (moment: Moment) => number | number[]>([
  ['int STEP', ({step}) => step],
  ['int iFrame', ({step}) => step],
  ['float iTime', ({seconds}) => seconds],
  ['float iTimeDelta', ({interval}) => interval],
  ['float iFrameRate', ({interval}) => 1 / interval],
  ['vec4 iDate', today],
  ['vec4 iMouse', ({mouse}) => mouse],
]);

export function driverOf({type, name, array_length: length}: Declared): ((moment: Moment) => number | number[]) | undefined {
  return length ? undefined : DRIVEN.get(`${type} ${name}`);
}
