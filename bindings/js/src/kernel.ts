import { perform, type Group, type Result } from './bridge.js';
import type { Reflection } from './generate.js';
import { Resource } from './resource.js';
import { Tensor, tensorsByName, type TensorOptions, type Tensors } from './tensor.js';
import type { Shape, Values } from './values.js';

export interface KernelOptions {
  /** For messages. */
  name?: string;
  /** Macros. A whole number is spelled as an int, so give a float such as '2.0' as text. */
  defines?: Readonly<Record<string, string | number | boolean>>;
  /** The text of each file that the source includes, by the name in its `#include`. */
  files?: Readonly<Record<string, string>>;
  /** Defined results where GLSL has none. */
  safe?: boolean;
  /** Looks for faults before each run, waits for that, and throws the first. */
  check?: boolean;
  /** No fault is looked for, no index is clamped, and arithmetic is as the driver has it. */
  unchecked?: boolean;
  /**
   * For a kernel that you do not trust to end: the most operations that one element may take, up to
   * 2 ** 23. A run that may reach it waits, and throws if it does. Long runs are drawn in short pieces.
   */
  maxOperations?: number;
}

export interface RunOptions extends TensorOptions {
  /** Of the outputs, unless it follows from the kernel's @shape or from its inputs. */
  shape?: Shape;
  /** Existing tensors to write, one for each output. */
  into?: Tensor | readonly Tensor[];
  /** Writes only a part of them: from these indices on, or from one row-major offset. */
  at?: number | readonly number[];
}

/** @internal The options and the groups of an operation that takes a kernel's text. */
export function kernelText(
  source: string, {defines = {}, files, ...options}: KernelOptions,
): [Group, Record<string, Group | undefined>] {
  const spelled = Object.entries(defines).map(([name, value]) => [name, `${value}`]);
  return [{...options, source}, {defines: Object.fromEntries(spelled), files}];
}

/** A kernel of several outputs gives `Tensors`: say so in `device.kernel<Tensors>(source)`. */
export class Kernel<Output extends Disposable = Tensor> extends Resource {
  /**
   * Draws, and does not wait for the result. The first run on tensors of new shapes generates and
   * compiles a shader, so that is where errors in the source are thrown.
   */
  run(values: Values, options: RunOptions & {into: object}): void;
  run(values?: Values, options?: RunOptions): Output;
  run(values: Values = {}, options: RunOptions = {}): Disposable | void {
    const results = this.#perform('kernel_run', values, options), {context} = this.handle;
    if (results.length > 1) return tensorsByName(results, context);
    return results[0] && new Tensor(results[0].object, context);
  }

  /** Generates and compiles for such a run, and draws nothing. Uniforms need not be given. */
  prepare(values: Values = {}, options: RunOptions = {}): Reflection {
    return JSON.parse(`${this.#perform('kernel_prepare', values, options)[0].value}`);
  }

  #perform(operation: string, values: Values, {into = [], ...options}: RunOptions): Result[] {
    const targets = [into].flat().map(target => target instanceof Tensor ? target.writableHandle : target);
    return perform(operation, this.handle, options, {values, into: targets});
  }
}
