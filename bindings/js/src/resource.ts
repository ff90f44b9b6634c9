// Holding the library's objects, and letting go of them.
import type { Context } from './context.js';
import { FragkitError } from './error.js';
import { wasm } from './heap.js';

/** @internal One hold of an object. It is apart from the resource, so that it can outlive that. */
export class Handle {
  /** How many calls that are under way still need it. */
  loans = 0;
  isDropped = false;

  constructor(private pointer: number, readonly kind: string, readonly context: Context) {
    context.handles.add(this);
  }

  use(): number {
    if (this.pointer) return this.pointer;
    const what = this.context.isDisposed && this.kind !== 'device' ? `${this.kind}'s device` : this.kind;
    throw new FragkitError('argument', `the ${what} has been disposed`);
  }

  /** Releases it once no call needs it. */
  drop(): void {
    this.isDropped = true;
    if (!this.loans) this.release();
  }

  giveBack(): void {
    if (!--this.loans && this.isDropped) this.release();
  }

  release(): void {
    this.context.handles.delete(this);
    wasm.fk_object_release(this.pointer);
    this.pointer = 0;
  }
}

const collector = new FinalizationRegistry<Handle>(handle => handle.drop());

/** It holds memory on the device. `dispose` and `using` free that at once; else the collector does. */
export abstract class Resource implements Disposable {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
    collector.register(this, handle, handle);
  }

  /** @internal */
  get handle(): Handle {
    if (this.#handle.isDropped)
      throw new FragkitError('argument', `the ${this.#handle.kind} has been disposed`);
    return this.#handle;
  }

  /** A second call does nothing. Calls that are already under way go on. */
  dispose(): void {
    collector.unregister(this.#handle);
    this.#handle.drop();
  }

  declare [Symbol.dispose]: () => void;
}

/** @internal Where the symbol is missing, compilers of `using` look for this one. */
export const DISPOSE: symbol = Symbol.dispose ?? Symbol.for('Symbol.dispose');

Object.defineProperty(Resource.prototype, DISPOSE, {
  value(this: Resource) { this.dispose(); },
});
