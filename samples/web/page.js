// The page's controls. All generating and running is done by playground.c.
/* global loadPlayground */

const EXAMPLES = [
  {title: 'Mandelbrot set', file: 'mandelbrot.glsl'},
  {title: 'Rosette', file: 'rosette.glsl'},
  {title: 'Gaussian blur', file: 'blur.glsl'},
  {title: 'Edges', file: 'edges.glsl'},
];
const INPUT = EXAMPLES[1];
const TYPING_PAUSE_MS = 250;

const element = id => document.getElementById(id);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

class KernelError extends Error {
  constructor(message, line = 0) {
    super(message);
    this.line = line;
  }
}

/** The functions of playground.c. Each throws a KernelError where the C function fails. */
class Playground {
  constructor(wasm) {
    this.wasm = wasm;
    this.webgl = 0;
  }

  call(name, returns, ...numbers) {
    const result = this.wasm[`_playground_${name}`](...numbers);
    if (result) return returns === 'text' ? this.wasm.UTF8ToString(result) : result;
    if (this.wasm._playground_is_lost()) this.webgl = 0;
    const message = this.wasm.UTF8ToString(this.wasm._playground_message());
    throw new KernelError(message, this.wasm._playground_error_line());
  }

  /** Calls `use` with the address of a copy of each string or typed array. */
  withCopies(items, use) {
    const addresses = items.map(item => {
      const view = typeof item === 'string' ? new TextEncoder().encode(`${item}\0`) : item;
      const address = this.wasm._malloc(view.byteLength || 1);
      this.wasm.HEAPU8.set(new Uint8Array(view.buffer), address);
      return address;
    });
    try {
      return use(...addresses);
    } finally {
      addresses.forEach(address => this.wasm._free(address));
    }
  }

  read(file) {
    return this.wasm.FS.readFile(file, {encoding: 'utf8'});
  }

  /** Makes a device of that version, unless there is one, and draws the input on it. */
  open(webgl) {
    if (this.webgl === webgl) return;
    this.webgl = 0;
    this.version = this.call('open', 'text', webgl);
    this.run(this.compile(INPUT.file, this.read(INPUT.file)), {});
    this.wasm._playground_keep();
    this.webgl = webgl;
  }

  /** Returns the shader's reflection. */
  compile(name, source) {
    return JSON.parse(this.withCopies([name, source], (...at) => this.call('compile', 'text', ...at)));
  }

  set(name, text) {
    const numbers = Float64Array.from(text.split(/[\s,]+/).filter(Boolean), Number);
    if (!numbers.length || numbers.some(Number.isNaN))
      throw new KernelError(`${name}: give numbers, separated by commas`);
    this.withCopies([name, numbers], (...at) => this.call('set', 'flag', ...at, numbers.length));
  }

  /** Runs the kernel that was last compiled, and returns its picture. */
  run(shader, values) {
    const {shape, dtype} = shader.outputs[0];
    if (dtype !== 'float32') throw new KernelError(`the result is ${dtype}; a picture is of floats`);
    const [height, width, channels = 1] = shape;
    if (shape.length > 3 || !(height * width * channels) || channels > 4)
      throw new KernelError(`the result is [${shape}]; a picture is [H,W] or [H,W,C], C up to 4`);
    for (const {name} of shader.uniforms)
      if (Object.hasOwn(values, name)) this.set(name, values[name]);
    const first = this.call('run', 'address') / Float32Array.BYTES_PER_ELEMENT;
    return toImage(this.wasm.HEAPF32.subarray(first), height, width, channels);
  }
}

/** As in a PNG, the channels are grey, grey and alpha, RGB or RGBA. */
function toImage(elements, height, width, channels) {
  const image = new ImageData(width, height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const first = pixel * channels;
    for (let c = 0; c < 3; c++)
      image.data[4 * pixel + c] = 255 * elements[first + (channels < 3 ? 0 : c)];
    image.data[4 * pixel + 3] = channels % 2 ? 255 : 255 * elements[first + channels - 1];
  }
  return image;
}

let playground, example, values, timer;

function showLines(faulty = 0) {
  const lines = element('source').value.split('\n').map((_, i) =>
    create('div', {textContent: i + 1, className: i + 1 === faulty ? 'faulty' : ''}));
  element('lines').replaceChildren(...lines);
  element('lines').scrollTop = element('source').scrollTop;
}

/** The numbers in a uniform of a type such as float, ivec3, mat2 or mat2x4. */
function countNumbers(type, arrayLength) {
  const [first = 1, second = type.startsWith('mat') ? first : 1] = type.match(/\d/g) ?? [];
  return first * second * (arrayLength || 1);
}

function createField({name, type, array_length: arrayLength, default: numbers}) {
  // A default stays out of `values`, so that editing it in the source takes effect.
  if (!numbers) values[name] ??= Array(countNumbers(type, arrayLength)).fill(1).join(', ');
  const value = values[name] ?? numbers.join(', ');
  const input = create('input', {name, value, title: type, spellcheck: false});
  input.addEventListener('input', () => {
    values[name] = input.value;
    schedule(TYPING_PAUSE_MS);
  });
  const label = create('label', {textContent: name});
  label.append(input);
  return label;
}

// A field that is being typed in must not be replaced.
function showParameters(parameters) {
  if (!element('parameters').contains(document.activeElement))
    element('parameters').replaceChildren(...parameters.map(createField));
}

function showPicture(image, note) {
  const canvas = Object.assign(element('picture'), {width: image.width, height: image.height});
  canvas.getContext('2d').putImageData(image, 0, 0);
  canvas.classList.remove('stale');
  element('result-note').textContent = note;
}

function showShader(shader) {
  element('shader').textContent = shader.fragment;
  element('shader').classList.remove('stale');
  element('device-note').textContent = playground.version;
}

function compileAndRun() {
  playground.open(Number(document.querySelector('[name=webgl]:checked').value));
  const shader = playground.compile(example.file, element('source').value);
  showShader(shader);
  showParameters(shader.uniforms);
  const start = performance.now();
  const image = playground.run(shader, values);
  const milliseconds = Math.round(performance.now() - start);
  showPicture(image, `[${shader.outputs[0].shape.join(', ')}] in ${milliseconds} ms`);
}

// What a failure keeps from being replaced stays on the page, dimmed.
function update() {
  let failure = null;
  for (const id of ['shader', 'picture']) element(id).classList.add('stale');
  try {
    compileAndRun();
  } catch (error) {
    failure = error;
  }
  Object.assign(element('error'), {hidden: !failure, textContent: failure?.message});
  showLines(failure?.line);
  document.querySelector('main').setAttribute('aria-busy', false);
}

function schedule(delay) {
  document.querySelector('main').setAttribute('aria-busy', true);
  clearTimeout(timer);
  timer = setTimeout(update, delay);
}

function loadExample() {
  example = EXAMPLES[element('examples').selectedIndex];
  values = Object.create(null);
  element('source').value = playground.read(example.file);
  element('parameters').replaceChildren();
  schedule(0);
}

loadPlayground().then(wasm => {
  playground = new Playground(wasm);
  element('examples').append(...EXAMPLES.map(({title}) => new Option(title)));
  element('examples').addEventListener('change', loadExample);
  element('versions').addEventListener('change', () => schedule(0));
  element('source').addEventListener('input', () => {
    showLines();
    schedule(TYPING_PAUSE_MS);
  });
  element('source').addEventListener('scroll', event => {
    element('lines').scrollTop = event.target.scrollTop;
  });
  loadExample();
});
