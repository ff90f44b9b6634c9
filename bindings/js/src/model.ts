import { perform, type Group } from './bridge.js';
import type { GraphOptions, PlanOptions } from './graph.js';
import { borrowing, performInSteps, Queue, snapshot } from './pending.js';
import { Resource, type Handle } from './resource.js';
import { tensorsByName, type Tensors } from './tensor.js';
import type { DType, Values } from './values.js';

export interface ModelOptions extends GraphOptions {
  /** External data, by the names that the model has for it. */
  files?: Readonly<Record<string, ArrayBuffer | Uint8Array>>;
  /** For how many sets of input shapes a plan is kept. The default is 8. */
  plans?: number;
  /** The most iterations of all its loops in one run. The default is 20,000. */
  loopSteps?: number;
}

/** An input or an output, as the model declares it. */
export interface Port {
  readonly name: string;
  readonly dtype?: DType;
  /** A size that is left open is its name, or else null. */
  readonly shape?: readonly (number | string | null)[];
  /** An input with a default. */
  readonly isOptional: boolean;
}

/** An ONNX model. */
export class Model extends Resource {
  readonly inputs: readonly Port[];
  readonly outputs: readonly Port[];
  readonly #queue = new Queue();

  /** @internal */
  constructor(handle: Handle) {
    super(handle);
    const inputs: Port[] = [], outputs: Port[] = [];
    let port!: Port & {dtype?: DType; shape?: (number | string | null)[]};
    for (const {name, value} of perform('model_describe', handle)) {
      if (name === 'type') port.dtype = value as DType;
      else if (name === 'rank') port.shape = [];
      else if (name === 'size') port.shape!.push(value === -1 ? null : value);
      else (name === 'output' ? outputs : inputs).push(port = {name: `${value}`, isOptional: name === 'default'});
    }
    this.inputs = inputs;
    this.outputs = outputs;
  }

  /**
   * Gives new tensors, which can be fed to a later run. For shapes that are new it plans and compiles,
   * a little at a time. A bare typed array takes the shape of its input, if the model fixes that.
   */
  run(values: Values = {}): Promise<Tensors> {
    return this.#inTurn(values, async (self, given) =>
      tensorsByName(await performInSteps('model_run', self, given), self.context));
  }

  /** Runs the model, and gives its passes as text for people. */
  plan(values: Values, options: PlanOptions = {}): Promise<string> {
    return this.#inTurn(values, async (self, given) =>
      `${perform('model_plan', self, options, {values: given})[0].value}`);
  }

  #inTurn<T>(values: Values, work: (self: Handle, values: Group) => Promise<T>): Promise<T> {
    return borrowing(this, values, (self, lent) => {
      const shaped = this.#withShapes(lent), given = this.#queue.isEmpty ? shaped : snapshot(shaped);
      return this.#queue.add(() => work(self, given));
    });
  }

  #withShapes(values: Group): Group {
    return Object.fromEntries(Object.entries(values).map(([name, data]) => {
      const shape = ArrayBuffer.isView(data) && this.inputs.find(input => input.name === name)?.shape;
      return [name, shape && shape.every(size => typeof size === 'number') ? {data, shape} : data];
    }));
  }
}
