// Returning to the event loop, and coming back soon.

let channel: MessageChannel | undefined;
const waiting: (() => void)[] = [];

/** A message is not held back, as a timer is when it follows others or the tab is hidden. */
export function nextTurn(): Promise<void> {
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = () => waiting.shift()?.();
  }
  channel.port2.postMessage(0);
  return new Promise(resolve => waiting.push(resolve));
}

/** Always lets the page have a turn. It polls eagerly at first, and then with pauses that leave the CPU to others. */
export async function until(isDone: () => boolean): Promise<void> {
  const EAGER_MS = 1, PAUSE_MS = 1, start = performance.now();
  do {
    await nextTurn();
    if (performance.now() - start > EAGER_MS)
      await new Promise(resolve => setTimeout(resolve, PAUSE_MS));
  } while (!isDone());
}
