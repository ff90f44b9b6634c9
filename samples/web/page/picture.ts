// The input: shown as a thumbnail, and replaced by a file that is chosen, dropped or pasted.
import { LARGEST_SIDE } from '../common/protocol';
import { button, byId, contextOf, create, element, input, paint } from './dom';
import { paintLandscape } from './landscape';
import { notify } from './notice';

/** Upright, on white, and no larger than the device is asked to take. */
async function decode(file: File): Promise<ImageData> {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LARGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const scaled = (side: number): number => Math.max(1, Math.round(scale * side));
  const width = scaled(bitmap.width), height = scaled(bitmap.height);
  const context = contextOf(create('canvas', {width, height}));
  Object.assign(context, {fillStyle: 'white', imageSmoothingQuality: 'high'});
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  if (scale < 1) notify(`The picture was reduced to ${width} × ${height}.`);
  return context.getImageData(0, 0, width, height);
}

export class Picture {
  image = paintLandscape();

  constructor(private readonly onChange: () => void) {
    this.show('Sample picture');
    const chooser = input('file');
    button('choose').onclick = () => chooser.click();
    chooser.onchange = () => {
      void this.bring(chooser.files?.[0]);
      chooser.value = '';
    };
    const take = (event: Event, transfer: DataTransfer | null): void => {
      if (!transfer?.files.length) return;
      event.preventDefault();
      void this.bring(transfer.files[0]);
    };
    const showTarget = (isShown: boolean): void => void (element('drop-target').hidden = !isShown);
    addEventListener('paste', event => take(event, event.clipboardData));
    addEventListener('drop', event => {
      showTarget(false);
      take(event, event.dataTransfer);
    });
    addEventListener('dragover', event => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      showTarget(true);
    });
    element('drop-target').ondragleave = () => showTarget(false);
  }

  private show(name: string): void {
    paint(byId('input', HTMLCanvasElement), this.image);
    element('input-name').textContent = name;
    element('input-shape').textContent = `[${this.image.height}, ${this.image.width}, 3]`;
  }

  private async bring(file: File | undefined): Promise<void> {
    if (!file) return;
    try {
      this.image = await decode(file);
    } catch {
      notify(`${file.name} is not a picture that this browser can read.`);
      return;
    }
    this.show(file.name);
    this.onChange();
  }
}
