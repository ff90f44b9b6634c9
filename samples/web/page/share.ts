// The dialog that gives a link.
import { button, byId, element, input } from './dom';
import { makeLink } from './link';
import { notifyOf } from './notice';
import type { Sketch } from './sketch';

async function copy(): Promise<void> {
  input('link').select();
  let outcome = 'Copied.';
  try {
    await navigator.clipboard.writeText(input('link').value);
  } catch {
    outcome = 'The link is selected: copy it from here.';
  }
  element('copied').textContent = outcome;
}

async function share(sketch: Sketch): Promise<void> {
  input('link').value = await makeLink(sketch);
  element('copied').textContent = '';
  byId('sharing', HTMLDialogElement).showModal();
}

export function offerSharing(current: () => Sketch): void {
  button('share').onclick = () => void share(current()).catch(notifyOf);
  button('copy').onclick = () => void copy();
  input('link').onfocus = () => input('link').select();
}
