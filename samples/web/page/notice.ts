// A passing message about anything but the kernel.
import { element } from './dom';

const SHOWN_MS = 8000;
let timer: number | undefined;

export function notify(text: string): void {
  const notice = element('notice');
  notice.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => notice.replaceChildren(), SHOWN_MS);
}

export function notifyOf(error: unknown): void {
  notify(error instanceof Error ? error.message : String(error));
}
