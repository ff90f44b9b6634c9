// What describes one of ONNX's operators, alone or in a graph.
import type { Group } from './bridge.js';
import type { HostArray } from './values.js';

/** By their names in ONNX. */
export type Attributes = Readonly<Record<string,
  number | bigint | boolean | readonly (number | bigint)[] | string | readonly string[] | HostArray>>;

export interface OpOptions {
  /** The default is 17, or the operator's first if that is later. */
  opset?: number;
  /** How many to give. If this is set, they come in a list. */
  outputs?: number;
}

/** @internal No numbers leave an input out. */
export function operatorInputs(inputs: readonly unknown[]): Group {
  return Array.from(inputs, input => input ?? []);
}

/** @internal A list of strings has commas between them. */
export function operatorAttributes(attributes: Attributes): Group {
  return Object.fromEntries(Object.entries(attributes).map(([name, value]) =>
    [name, Array.isArray(value) && typeof value[0] === 'string' ? value.join() : value]));
}
