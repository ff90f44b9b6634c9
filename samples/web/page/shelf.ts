// Which kernel is open: an example, one from a link, or one of the user's. The first edit of either
// of the former makes a new one of the user's, so nothing that they wrote is ever replaced.
import { button, byId, create } from './dom';
import * as drafts from './drafts';
import { EXAMPLES } from './examples';
import { holdsSketch, readLink } from './link';
import { notify, notifyOf } from './notice';
import type { Entry, Sketch } from './sketch';

const SHARED = 'shared';
const examples: Entry[] = EXAMPLES.map(example => ({...example, settings: []}));
const firstExample: Entry = {...EXAMPLES[0], settings: []};

/** The page works without storage, and only cannot keep anything. */
function ifStored<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export class Shelf {
  private readonly picker = byId('kernels', HTMLSelectElement);
  private current = firstExample;
  private isDraft = false;
  private shared: Entry | undefined;
  /** Drafts that the browser would not store. They last as long as the page. */
  private readonly unsaved = new Map<string, Entry>();

  constructor(private readonly show: (sketch: Sketch) => void) {
    this.picker.onchange = () => this.open(this.picker.value);
    button('delete').onclick = () => this.deleteCurrent();
    addEventListener('storage', () => this.list());
    addEventListener('hashchange', () => void this.openLink());
    addEventListener('beforeunload', event => {
      if (this.unsaved.size) event.preventDefault();
    });
  }

  get title(): string {
    return this.current.title;
  }

  async start(): Promise<void> {
    if (!await this.openLink()) this.open(ifStored(drafts.lastOpened) ?? firstExample.key);
  }

  /** To move the sliders of an example or a link makes no draft. */
  keep(sketch: Sketch): void {
    if (!this.isDraft && sketch.source === this.current.source) return;
    const stored = ifStored(() => drafts.readDraft(this.current.key));
    const isChangedElsewhere = stored !== undefined && stored.source !== this.current.source &&
      !this.unsaved.has(stored.key);
    const isNew = !this.isDraft || isChangedElsewhere;
    const draft = isNew ? drafts.newDraft(this.title, sketch, this.drafts()) : {...this.current, ...sketch};
    this.save(draft);
    this.current = draft;
    if (isNew) this.select(draft, true);
  }

  private save(draft: Entry): void {
    try {
      drafts.saveDraft(draft);
      this.unsaved.delete(draft.key);
    } catch {
      if (!this.unsaved.has(draft.key))
        notify('This browser will not store your kernel. To keep it, use Share.');
      this.unsaved.set(draft.key, draft);
    }
  }

  private drafts(): Entry[] {
    const stored = ifStored(drafts.listDrafts) ?? [];
    return [...this.unsaved.values(), ...stored.filter(({key}) => !this.unsaved.has(key))];
  }

  private async openLink(): Promise<boolean> {
    if (!holdsSketch(location.hash)) return false;
    try {
      this.shared = {...await readLink(location.hash), key: SHARED, title: 'Shared kernel'};
    } catch (error) {
      notifyOf(error);
      return false;
    }
    this.open(SHARED);
    return true;
  }

  private open(key: string): void {
    const draft = this.drafts().find(entry => entry.key === key);
    const entry = draft ?? [...examples, this.shared].find(other => other?.key === key);
    this.select(entry ?? firstExample, draft !== undefined);
    this.show({source: this.current.source, settings: this.current.settings});
  }

  private select(entry: Entry, isDraft: boolean): void {
    this.current = entry;
    this.isDraft = isDraft;
    if (entry.key !== SHARED) {
      ifStored(() => drafts.noteOpened(entry.key));
      // Or else a reload would bring the link's kernel back.
      if (location.hash) history.replaceState(null, '', location.pathname + location.search);
    }
    this.list();
  }

  private list(): void {
    const own = this.drafts();
    const isDeletedElsewhere = this.isDraft && !own.some(({key}) => key === this.current.key);
    const groups = {
      'Your kernels': isDeletedElsewhere ? [this.current, ...own] : own,
      'From a link': this.shared ? [this.shared] : [],
      'Examples': examples,
    };
    this.picker.replaceChildren(...Object.entries(groups)
      .filter(([, entries]) => entries.length)
      .map(([label, entries]) =>
        create('optgroup', {label}, ...entries.map(({title, key}) => new Option(title, key)))));
    this.picker.value = this.current.key;
    button('delete').hidden = !this.isDraft;
  }

  private deleteCurrent(): void {
    if (!confirm(`Delete "${this.title}"?`)) return;
    this.unsaved.delete(this.current.key);
    ifStored(() => drafts.deleteDraft(this.current.key));
    this.open(this.drafts()[0]?.key ?? firstExample.key);
    this.picker.focus();
  }
}
