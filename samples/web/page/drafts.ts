// The user's kernels, in localStorage. Each has a key of its own, so that tabs keep out of each
// other's way. What touches storage throws if the browser refuses that.
import { asSketch, isRecord, type Entry, type Sketch } from './sketch';

const PREFIX = 'fragkit.draft.';
const LAST_OPENED = 'fragkit.opened';

export function readDraft(key: string): Entry | undefined {
  if (!key.startsWith(PREFIX)) return undefined;
  let stored: unknown;
  try {
    stored = JSON.parse(localStorage.getItem(key) ?? 'null');
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  const sketch = asSketch(stored);
  return sketch && isRecord(stored) ? {...sketch, key, title: String(stored.title)} : undefined;
}

/** The newest first. */
export function listDrafts(): Entry[] {
  return Object.keys(localStorage).sort().reverse().flatMap(key => readDraft(key) ?? []);
}

export function saveDraft({key, title, source, settings}: Entry): void {
  localStorage.setItem(key, JSON.stringify({title, source, settings}));
}

/** It is not saved yet. */
export function newDraft(origin: string, sketch: Sketch, others: Entry[]): Entry {
  const stem = `${origin.replace(/, edited( \d+)?$/, '')}, edited`;
  const taken = new Set(others.map(({title}) => title));
  let title = stem;
  for (let number = 2; taken.has(title); number++) title = `${stem} ${number}`;
  return {...sketch, title, key: `${PREFIX}${Date.now()}.${Math.random().toString(36).slice(2)}`};
}

export function deleteDraft(key: string): void {
  localStorage.removeItem(key);
}

/** A tab comes back to its own kernel, and a new one to the last that any tab had. */
export function lastOpened(): string | null {
  return sessionStorage.getItem(LAST_OPENED) ?? localStorage.getItem(LAST_OPENED);
}

export function noteOpened(key: string): void {
  sessionStorage.setItem(LAST_OPENED, key);
  localStorage.setItem(LAST_OPENED, key);
}
