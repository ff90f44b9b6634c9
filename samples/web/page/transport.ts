// The clock of a kernel that moves, and its buttons.
import type { Move, Result } from '../common/protocol';
import { button, element } from './dom';

/** A hidden tab gets no frames, and its clock should not leap when it is shown again. */
const LONGEST_TICK_SECONDS = 1;

export class Transport {
  seconds = 0;
  private isAnimated = false;
  private isPaused = false;
  private frame: number | undefined;
  private lastTick: number | undefined;

  constructor(private readonly run: (move: Move) => void) {
    button('play').onclick = () => {
      this.setPaused(!this.isPaused);
      this.requestFrame();
    };
    button('restart').onclick = () => {
      this.seconds = 0;
      this.halt();
      run('restart');
    };
  }

  /** For another kernel. */
  rewind(): void {
    this.seconds = 0;
    this.setPaused(matchMedia('(prefers-reduced-motion: reduce)').matches);
  }

  setAnimated(isAnimated: boolean): void {
    this.isAnimated = isAnimated;
    element('transport').hidden = !isAnimated;
  }

  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.halt();
    button('play').classList.toggle('paused', isPaused);
    button('play').ariaLabel = button('play').title = isPaused ? 'Play' : 'Pause';
  }

  /** Until the next result. */
  halt(): void {
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
    this.frame = this.lastTick = undefined;
  }

  show({seconds, step}: Result): void {
    element('seconds').textContent = seconds.toFixed(2);
    element('step').textContent = String(step);
  }

  requestFrame(): void {
    if (!this.isAnimated || this.isPaused) return;
    this.frame ??= requestAnimationFrame(now => {
      this.seconds += Math.min((now - (this.lastTick ?? now)) / 1000, LONGEST_TICK_SECONDS);
      this.lastTick = now;
      this.frame = undefined;
      this.run('advance');
    });
  }
}
