// A kernel with the values of its uniforms: what is kept, and what a link holds.
import type { Setting } from '../common/uniforms';

export interface Sketch {
  source: string;
  settings: Setting[];
}

/** One in the list of kernels. */
export interface Entry extends Sketch {
  key: string;
  title: string;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function isSetting(value: unknown): value is Setting {
  return isRecord(value) && typeof value.name === 'string' && typeof value.signature === 'string' &&
    Array.isArray(value.numbers) && value.numbers.every(number => typeof number === 'number');
}

/** Undefined unless it is one. Whatever else it has is left behind. */
export function asSketch(value: unknown): Sketch | undefined {
  if (!isRecord(value)) return undefined;
  const {source, settings} = value;
  return typeof source === 'string' && Array.isArray(settings) && settings.every(isSetting)
    ? {source, settings} : undefined;
}
