// Joins the parts of the page. All generating and running is done in the worker.
import type { Compiled, Move, Problem, WebGlVersion } from '../common/protocol';
import { findSetting, type Setting, type Uniform } from '../common/uniforms';
import { Controls } from './controls';
import { button, element, input } from './dom';
import { Editor, ShaderView } from './editor';
import { notify } from './notice';
import { Picture } from './picture';
import { type Event, Runner } from './runner';
import { offerSharing } from './share';
import { Shelf } from './shelf';
import type { Sketch } from './sketch';
import { Stage } from './stage';
import { Transport } from './transport';

const TYPING_PAUSE_MS = 300;

class Playground {
  private sketch: Sketch = {source: '', settings: []};
  private compiled: Compiled | undefined;
  private webgl: WebGlVersion = 2;
  /** The user has asked for this kernel to run for as long as it takes. */
  private isPatient = false;
  private typingTimer: number | undefined;

  private readonly runner = new Runner(event => this.hear(event));
  private readonly shelf = new Shelf(sketch => this.open(sketch));
  private readonly editor = new Editor(element('editor'), source => this.edit(source), () => this.run());
  private readonly shader = new ShaderView(element('shader'));
  private readonly controls = new Controls(setting => this.set(setting));
  private readonly picture = new Picture(() => this.takePicture());
  private readonly transport = new Transport(move => this.run(move));
  private readonly stage = new Stage(() => this.shelf.title, () => {
    if (this.compiled?.readsMouse) this.run();
  });

  async start(): Promise<void> {
    offerSharing(() => this.sketch);
    for (const version of [1, 2] as const) {
      input(`webgl${version}`).onchange = () => {
        this.webgl = version;
        this.run();
      };
    }
    button('stop').onclick = () => this.stop();
    button('persist').onclick = () => {
      this.isPatient = true;
      this.showProblem(undefined);
      this.run();
    };
    button('place').onclick = () => {
      input('view-kernel').checked = true;
      this.editor.goToMark();
    };
    button('reset').onclick = () => {
      this.change({settings: []});
      this.controls.forget();
      this.controls.show(this.compiled, []);
      this.run();
    };
    await this.shelf.start();
  }

  private open(sketch: Sketch): void {
    this.sketch = sketch;
    this.compiled = undefined;
    this.isPatient = false;
    this.editor.open(sketch.source);
    this.shader.show('');
    this.controls.show(undefined, []);
    this.showProblem(undefined);
    this.stage.markStale();
    this.transport.rewind();
    this.transport.setAnimated(false);
    this.run('restart');
  }

  private change(part: Partial<Sketch>): void {
    this.sketch = {...this.sketch, ...part};
    this.shelf.keep(this.sketch);
  }

  private edit(source: string): void {
    this.change({source});
    this.isPatient = false;
    this.transport.halt();
    clearTimeout(this.typingTimer);
    this.typingTimer = setTimeout(() => this.run(), TYPING_PAUSE_MS);
    this.showActivity();
  }

  private set(setting: Setting): void {
    const others = this.sketch.settings.filter(({name}) => name !== setting.name);
    this.change({settings: [...others, setting]});
    this.run();
  }

  private takePicture(): void {
    if (this.compiled?.readsPicture === false)
      notify('This kernel does not read the picture. Pick one of the photo examples, or read A().');
    this.run('restart');
  }

  private run(move: Move = 'repeat'): void {
    clearTimeout(this.typingTimer);
    this.typingTimer = undefined;
    const {webgl, picture: {image}, transport: {seconds}, stage: {mouse}} = this;
    const isNew = this.compiled?.source !== this.sketch.source;
    this.runner.run({...this.sketch, picture: image, webgl, move, isNew, seconds, mouse}, this.isPatient);
    this.showActivity();
  }

  private stop(): void {
    clearTimeout(this.typingTimer);
    this.typingTimer = undefined;
    this.runner.stop();
  }

  private hear(event: Event): void {
    switch (event.kind) {
      case 'started':
        this.showDevice(event.webgl, event.renderer);
        break;
      case 'compiled':
        this.showCompiled(event.compiled);
        break;
      case 'done':
        this.stage.show(event.result);
        this.transport.show(event.result);
        this.showProblem(undefined);
        if (this.typingTimer === undefined && !this.runner.isBusy) this.transport.requestFrame();
        break;
      default:
        this.transport.halt();
        this.stage.markStale();
        this.showProblem(event.problem, event.kind === 'stopped');
    }
    this.showActivity();
  }

  private showDevice(webgl: WebGlVersion, renderer: string): void {
    if (webgl < this.webgl) input('webgl2').disabled = true;
    input(`webgl${webgl}`).checked = true;
    element('versions').title = renderer;
  }

  private showCompiled(compiled: Compiled): void {
    this.compiled = compiled;
    this.dropLapsedSettings(compiled.uniforms);
    this.controls.show(compiled, this.sketch.settings);
    this.shader.show(compiled.shader);
    this.transport.setAnimated(compiled.isAnimated);
  }

  private dropLapsedSettings(uniforms: Uniform[]): void {
    const settings = uniforms.flatMap(uniform => findSetting(uniform, this.sketch.settings) ?? []);
    if (settings.length < this.sketch.settings.length) this.change({settings});
  }

  private showProblem(problem: Problem | undefined, canPersist = false): void {
    const panel = element('problem');
    if (!problem && panel.hidden) return;
    panel.hidden = !problem;
    element('problem-title').textContent = problem?.title ?? '';
    element('problem-message').textContent = problem?.message ?? '';
    Object.assign(button('place'), {hidden: !problem?.place, textContent: `Line ${problem?.place?.line}`});
    button('persist').hidden = !canPersist;
    this.editor.mark(problem);
  }

  private showActivity(): void {
    const isBusy = this.runner.isBusy || this.typingTimer !== undefined;
    element('stage').ariaBusy = String(isBusy);
    button('reset').hidden = this.sketch.settings.length === 0;
  }
}

void new Playground().start();
