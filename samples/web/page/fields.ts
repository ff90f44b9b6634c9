// The fields of one uniform, chosen by its type.
import { canHold, type Scalar, type Uniform } from '../common/uniforms';
import { create } from './dom';

const COMPONENTS = ['x', 'y', 'z', 'w'];
const SLIDER_STEPS = 1000;
const HINTS: Record<Scalar, string> = {
  float: 'a number', int: 'a whole number', uint: 'a whole number from 0 up', bool: 'true or false',
};

export interface Binding {
  uniform: Uniform;
  numbers: number[];
  /** Says that `numbers` has changed. */
  accept(): void;
  refuse(field: HTMLInputElement, why: string): void;
}

/** From 0, or around it, to a round number about twice the default. */
function sliderRange(scalar: Scalar, defaults: number[]): {min: string; max: string; step: string} {
  const size = Math.max(...defaults.filter(Number.isFinite).map(Math.abs), 0) || 0.5;
  const wanted = scalar === 'float' ? 2 * size : Math.max(2 * size, 10);
  const unit = 10 ** Math.floor(Math.log10(wanted));
  const max = Number((Math.ceil(wanted / unit) * unit).toPrecision(1));
  const isSigned = defaults.some(number => number < 0);
  const step = scalar === 'float' ? unit / SLIDER_STEPS : 1;
  return {min: String(isSigned ? -max : 0), max: String(max), step: step.toPrecision(1)};
}

function checkbox(binding: Binding, index: number, ariaLabel: string): HTMLElement {
  const box = create('input', {type: 'checkbox', ariaLabel, checked: binding.numbers[index] === 1});
  box.oninput = () => {
    binding.numbers[index] = Number(box.checked);
    binding.accept();
  };
  return box;
}

function slider(binding: Binding, index: number, ariaLabel: string): HTMLElement {
  const {scalar, defaults} = binding.uniform;
  const value = String(binding.numbers[index]);
  const range = create('input', {
    type: 'range', ariaLabel: `${ariaLabel}, slider`, ...sliderRange(scalar, defaults), value,
  });
  const field = create('input', {
    type: 'number', ariaLabel, step: scalar === 'float' ? 'any' : '1', value,
  });
  const take = (from: HTMLInputElement, other: HTMLInputElement): void => {
    if (!canHold(scalar, from.valueAsNumber)) {
      binding.refuse(from, `Give ${HINTS[scalar]}.`);
      return;
    }
    binding.numbers[index] = from.valueAsNumber;
    other.value = from.value;
    binding.accept();
  };
  range.oninput = () => take(range, field);
  field.oninput = () => take(field, range);
  return create('div', {className: 'slider'}, range, field);
}

function colourPicker(binding: Binding): HTMLElement {
  const digits = binding.numbers.map(part => Math.round(255 * part).toString(16).padStart(2, '0'));
  const picker = create('input', {
    type: 'color', ariaLabel: binding.uniform.name, value: `#${digits.join('')}`,
  });
  picker.oninput = () => {
    binding.numbers = [1, 3, 5].map(at => parseInt(picker.value.slice(at, at + 2), 16) / 255);
    binding.accept();
  };
  return picker;
}

function list(binding: Binding): HTMLElement {
  const {name, scalar, defaults} = binding.uniform;
  const spell = (number: number): string => String(scalar === 'bool' ? Boolean(number) : number);
  const parse = (word: string): number =>
    scalar === 'bool' && /^(true|false)$/.test(word) ? Number(word === 'true') : Number(word);
  const field = create('input', {
    type: 'text', ariaLabel: name, spellcheck: false, value: binding.numbers.map(spell).join(', '),
  });
  field.oninput = () => {
    const numbers = field.value.split(/[\s,]+/).filter(Boolean).map(parse);
    if (numbers.length !== defaults.length || !numbers.every(number => canHold(scalar, number))) {
      binding.refuse(field, `Give ${defaults.length} values, each ${HINTS[scalar]}.`);
      return;
    }
    binding.numbers = numbers;
    binding.accept();
  };
  return field;
}

export function createFields(binding: Binding): HTMLElement[] {
  const {uniform: {name, type, scalar}, numbers} = binding;
  if (/^mat|]$/.test(type)) return [list(binding)];
  if (type === 'vec3' && /colou?r|tint/i.test(name) && numbers.every(part => part >= 0 && part <= 1))
    return [colourPicker(binding)];
  const field = scalar === 'bool' ? checkbox : slider;
  return numbers.map((_, i) => field(binding, i, numbers.length > 1 ? `${name}.${COMPONENTS[i]}` : name));
}
