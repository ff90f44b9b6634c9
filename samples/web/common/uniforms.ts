// A kernel's uniforms, and the values that the user has given them.

export type Scalar = 'float' | 'int' | 'uint' | 'bool';

export interface Uniform {
  name: string;
  /** Such as "vec2" or "float[9]". */
  type: string;
  scalar: Scalar;
  /** The kernel's own, or ours if it has none. Bools are 0 and 1. */
  defaults: number[];
}

export interface Setting {
  name: string;
  /** What the uniform was like. The setting lapses when its type or its default is edited. */
  signature: string;
  numbers: number[];
}

const SCALARS_BY_INITIAL: Record<string, Scalar> = {i: 'int', u: 'uint', b: 'bool'};
const INTEGER_RANGES = {int: [-(2 ** 31), 2 ** 31 - 1], uint: [0, 2 ** 32 - 1], bool: [0, 1]} as const;

/** Without a default it has ones, which leave a product visible, or else the identity, or false. */
export function describeUniform(
  name: string, type: string, arrayLength: number, defaults: readonly number[] | undefined,
): Uniform {
  const scalar = SCALARS_BY_INITIAL[type.charAt(0)] ?? 'float';
  const isMatrix = type.startsWith('mat');
  const [first = 1, second = first] = type.match(/\d/g)?.map(Number) ?? [];
  const size = isMatrix ? first * second : first;
  const fallback = (i: number): number => isMatrix
    ? Number(Math.floor((i % size) / second) === i % second)
    : Number(scalar !== 'bool');
  return {
    name,
    type: arrayLength ? `${type}[${arrayLength}]` : type,
    scalar,
    defaults: Array.from({length: size * (arrayLength || 1)}, (_, i) => defaults?.[i] ?? fallback(i)),
  };
}

export function signatureOf({type, defaults}: Uniform): string {
  return `${type}=${defaults.join()}`;
}

export function canHold(scalar: Scalar, number: number): boolean {
  if (scalar === 'float') return Number.isFinite(Math.fround(number));
  const [least, most] = INTEGER_RANGES[scalar];
  return Number.isInteger(number) && number >= least && number <= most;
}

export function findSetting(uniform: Uniform, settings: Setting[]): Setting | undefined {
  return settings.find(({name, signature, numbers}) =>
    name === uniform.name && signature === signatureOf(uniform) &&
    numbers.length === uniform.defaults.length &&
    numbers.every(number => canHold(uniform.scalar, number)));
}

export function numbersOf(uniform: Uniform, settings: Setting[]): number[] {
  return findSetting(uniform, settings)?.numbers ?? uniform.defaults;
}
