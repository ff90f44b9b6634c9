// Calls that give way to the page, and go on later.
import { perform, type Group, type Result } from './bridge.js';
import { Resource, type Handle } from './resource.js';
import { nextTurn } from './turns.js';
import { isShaped } from './values.js';

/** For how long the library may work before the page has a turn. */
const SLICE_MS = 8;

function copyOf(value: unknown): unknown {
  if (isShaped(value)) return {...value, data: copyOf(value.data), shape: [...value.shape]};
  // A Buffer's own `slice` makes no copy.
  if (ArrayBuffer.isView(value)) return Object.getPrototypeOf(Int8Array).prototype.slice.call(value);
  return Array.isArray(value) ? value.map(copyOf) : value;
}

/** A group whose arrays are as they are now, for a call that cannot begin at once. */
export function snapshot(group: Group): Group {
  return Object.fromEntries(Object.entries(group).map(([name, value]) => [name, copyOf(value)]));
}

/** Keeps `self` and the group's tensors until the work ends, even if they are disposed meanwhile. */
export async function borrowing<T>(
  self: Resource, group: Group, work: (self: Handle, group: Group) => Promise<T>,
): Promise<T> {
  const handles = [self.handle];
  const lent = Object.fromEntries(Object.entries(group).map(([name, value]) => {
    if (!(value instanceof Resource)) return [name, value];
    handles.push(value.handle);
    return [name, value.handle];
  }));
  for (const handle of handles) handle.loans++;
  try {
    return await work(handles[0], lent);
  } finally {
    for (const handle of handles) handle.giveBack();
  }
}

/** Performs an operation until it is no longer postponed. The first step is taken at once. */
export async function performInSteps(operation: string, self: Handle, given?: Group): Promise<Result[]> {
  for (let values = given, start = performance.now(); ; values = undefined) {
    const results = perform(operation, self, {mayPostpone: true}, {values});
    const postponed = results[0]?.object === 0 && results[0].value;
    if (!postponed) return results;
    if (postponed === 'turn' && performance.now() - start < SLICE_MS) continue;
    await (postponed === 'turn' ? nextTurn() : self.context.catchUp());
    start = performance.now();
  }
}

/** Has the calls on one object take effect in the order in which they were made. */
export class Queue {
  #last?: Promise<unknown>;

  get isEmpty(): boolean {
    return !this.#last;
  }

  add<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last ? this.#last.then(work) : work();
    const end = () => {
      if (this.#last === ended) this.#last = undefined;
    };
    const ended: Promise<void> = result.then(end, end);
    this.#last = ended;
    return result;
  }
}
