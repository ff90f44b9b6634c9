// The panel of uniforms.
import type { Compiled } from '../common/protocol';
import { numbersOf, type Setting, signatureOf, type Uniform } from '../common/uniforms';
import { create, element } from './dom';
import { type Binding, createFields } from './fields';

export class Controls {
  private rows = new Map<string, HTMLElement>();

  constructor(private readonly onSet: (setting: Setting) => void) {}

  /** The next `show` makes every row anew. */
  forget(): void {
    this.rows.clear();
  }

  /** A row stays in place, with the focus and any unfinished text, while its uniform is the same. */
  show(compiled: Compiled | undefined, settings: Setting[]): void {
    const uniforms = compiled?.uniforms ?? [];
    this.rows = new Map(uniforms.map(uniform => {
      const key = `${uniform.name} ${signatureOf(uniform)}`;
      return [key, this.rows.get(key) ?? this.createRow(uniform, numbersOf(uniform, settings))];
    }));
    const panel = element('uniforms'), rows = [...this.rows.values()];
    for (const child of [...panel.children]) if (!rows.some(row => row === child)) child.remove();
    rows.forEach((row, i) => {
      if (panel.children[i] !== row) panel.insertBefore(row, panel.children[i] ?? null);
    });
    element('no-uniforms').hidden = !compiled || uniforms.length > 0;
    element('more-uniforms').hidden = !compiled?.hasMoreUniforms;
  }

  private createRow(uniform: Uniform, numbers: number[]): HTMLElement {
    const complaint = create('p', {className: 'complaint', role: 'alert'});
    const fields = create('div', {className: 'fields'});
    const binding: Binding = {
      uniform,
      numbers: [...numbers],
      accept: () => {
        for (const field of fields.querySelectorAll('input')) field.ariaInvalid = null;
        complaint.textContent = '';
        this.onSet({name: uniform.name, signature: signatureOf(uniform), numbers: [...binding.numbers]});
      },
      refuse: (field, why) => {
        field.ariaInvalid = 'true';
        complaint.textContent = why;
      },
    };
    fields.append(...createFields(binding));
    const name = create('div', {className: 'name'}, uniform.name, create('small', {}, uniform.type));
    return create('div', {className: 'uniform'}, name, fields, complaint);
  }
}
