// The result: showing it, saving it, and the pointer on it.
import type { Result } from '../common/protocol';
import { button, byId, create, element, paint } from './dom';

/** Up to this side, a picture that is enlarged shows its pixels as squares. */
const LARGEST_PIXELATED = 320;

export class Stage {
  /** As on Shadertoy: where the pointer was last held, and where it was pressed, signed by state. */
  mouse = [0, 0, 0, 0];
  private readonly canvas = byId('result', HTMLCanvasElement);

  constructor(title: () => string, onPoint: () => void) {
    button('save').onclick = () => this.save(title());
    const follow = (event: PointerEvent): void => {
      const isHeld = event.buttons !== 0;
      if (!isHeld && event.type === 'pointermove') return;
      const point = this.pointAt(event);
      const pressed = event.type === 'pointerdown' ? point : this.mouse.slice(2).map(Math.abs);
      const signs = [isHeld ? 1 : -1, event.type === 'pointerdown' ? 1 : -1];
      this.mouse = [...point, ...pressed.map((part, i) => part * (signs[i] ?? 1))];
      onPoint();
    };
    this.canvas.onpointerdown = event => {
      this.canvas.setPointerCapture(event.pointerId);
      follow(event);
    };
    this.canvas.onpointermove = this.canvas.onpointerup = follow;
  }

  show({content, shape, milliseconds}: Result): void {
    const isPicture = typeof content !== 'string';
    if (isPicture) {
      paint(this.canvas, content);
      this.canvas.classList.toggle('coarse', Math.max(content.width, content.height) <= LARGEST_PIXELATED);
    }
    this.canvas.hidden = button('save').disabled = !isPicture;
    Object.assign(element('numbers'), {hidden: isPicture, textContent: isPicture ? '' : content});
    element('shape').textContent = `[${shape.join(', ')}]`;
    element('duration').textContent = `${Math.round(milliseconds)} ms`;
    element('stage').classList.remove('stale');
  }

  /** The last result stays, dimmed, and cannot be saved as if it were this kernel's. */
  markStale(): void {
    element('stage').classList.add('stale');
    button('save').disabled = true;
  }

  /** In the picture's pixels, from its lower left. The picture is fitted into its element. */
  private pointAt({offsetX, offsetY}: PointerEvent): number[] {
    const {width, height, clientWidth, clientHeight} = this.canvas;
    const scale = Math.max(width / clientWidth, height / clientHeight);
    return [
      width / 2 + scale * (offsetX - clientWidth / 2),
      height / 2 - scale * (offsetY - clientHeight / 2),
    ];
  }

  private save(title: string): void {
    const name = title.toLowerCase().replace(/\W+/g, '-');
    create('a', {href: this.canvas.toDataURL('image/png'), download: `${name}.png`}).click();
  }
}
