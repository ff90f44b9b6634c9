import { perform, type Result } from './bridge.js';
import type { Context } from './context.js';
import type { Kernel } from './kernel.js';
import type { Model } from './model.js';
import { operatorAttributes, operatorInputs, type Attributes, type OpOptions } from './operator.js';
import { borrowing, performInSteps, Queue, snapshot } from './pending.js';
import { Handle, Resource } from './resource.js';
import { describe, tensorsByName, type TensorOptions, type Tensors } from './tensor.js';
import type { DType, HostArray, Layout, Numbers, Shape, Values } from './values.js';

/** `layout` and `storage` are for the tensors inside. */
export interface GraphOptions extends TensorOptions {
  /** For the inputs and the outputs. Set it to sample an output's texture. */
  ioLayout?: Layout;
  /** Every kernel gets a draw of its own. */
  noFusion?: boolean;
  /** As for a kernel. */
  unchecked?: boolean;
}

export interface PlanOptions {
  /** Shows each pass's shader. */
  shaders?: boolean;
}

/** Stands for a tensor in a graph. It lasts as long as that. */
export class Value extends Resource {
  readonly shape: Shape;
  readonly dtype: DType;

  /** @internal */
  constructor(pointer: number, context: Context) {
    super(new Handle(pointer, 'value of a graph', context));
    ({shape: this.shape, dtype: this.dtype} = describe(pointer));
  }
}

/** An array becomes a constant. */
type Operand = Value | HostArray;

/** Operators, kernels and models that are fused and planned once. Nothing is added after a run. */
export class Graph extends Resource {
  readonly #values: Value[] = [];
  readonly #queue = new Queue();
  #isPrepared = false;

  input(name: string, shape: Shape, dtype: DType = 'float32'): Value {
    return this.#keep(perform('graph_input', this.handle, {name, shape, dtype}))[0];
  }

  constant(data: HostArray): Value {
    return this.#keep(perform('graph_constant', this.handle, {data}))[0];
  }

  /** Adds one of ONNX's operators. Null leaves out an optional input. */
  op(type: string, inputs: readonly (Operand | null)[], attributes: Attributes, options: OpOptions & {outputs: number}): Value[];
  op(type: string, inputs: readonly (Operand | null)[], attributes?: Attributes, options?: OpOptions): Value;
  op(type: string, inputs: readonly (Operand | null)[], attributes: Attributes = {}, options: OpOptions = {}): Value | Value[] {
    const values = this.#keep(perform('graph_op', this.handle, {...options, type},
      {inputs: operatorInputs(inputs), attributes: operatorAttributes(attributes)}));
    return options.outputs ? values : values[0];
  }

  /** Adds a kernel, with its inputs and uniforms by name. A run may give the uniforms other values. */
  kernel(kernel: Kernel<Disposable>, values: Record<string, Operand | Numbers>, options: {shape?: Shape; outputs: number}): Value[];
  kernel(kernel: Kernel<Disposable>, values?: Record<string, Operand | Numbers>, options?: {shape?: Shape}): Value;
  kernel(kernel: Kernel<Disposable>, values = {}, options: {shape?: Shape; outputs?: number} = {}): Value | Value[] {
    const outputs = this.#keep(perform('graph_kernel', this.handle, {...options, kernel}, {values}));
    return options.outputs ? outputs : outputs[0];
  }

  /** Adds a model's nodes, and gives its outputs by name. It must not branch or loop on data. */
  model(model: Model, values: Record<string, Operand>): Record<string, Value> {
    const results = perform('graph_model', this.handle, {model}, {values});
    return Object.fromEntries(this.#keep(results).map((value, i) => [results[i].name, value]));
  }

  /** Says what a run gives, and by which names. */
  output(values: Record<string, Value>): void {
    perform('graph_output', this.handle, {}, {values});
  }

  /** Gives new tensors. The first run plans and compiles, a little at a time. */
  run(values: Values = {}): Promise<Tensors> {
    return borrowing(this, values, (self, lent) => {
      const given = this.#isPrepared && this.#queue.isEmpty ? lent : snapshot(lent);
      return this.#queue.add(async () => {
        if (!this.#isPrepared) await performInSteps('graph_prepare', self);
        this.#isPrepared = true;
        return tensorsByName(perform('graph_run', self, {}, {values: given}), self.context);
      });
    });
  }

  /** The passes in order, as text for people. */
  plan(options: PlanOptions = {}): Promise<string> {
    return borrowing(this, {}, self => this.#queue.add(async () => {
      await performInSteps('graph_prepare', self);
      return `${perform('graph_plan', self, options)[0].value}`;
    }));
  }

  override dispose(): void {
    for (const value of this.#values.splice(0)) value.dispose();
    super.dispose();
  }

  #keep(results: Result[]): Value[] {
    const values = results.map(({object}) => new Value(object, this.handle.context));
    this.#values.push(...values);
    return values;
  }
}
