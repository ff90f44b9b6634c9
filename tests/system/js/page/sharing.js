// A device on the page's own context.
import './spying.js';
import { createDevice } from 'fragkit';
import * as THREE from 'three';
import { close, equal, fails, HISTOGRAM, newContext, ok, SCALE } from './expect.js';

const SETTINGS = `ACTIVE_TEXTURE ARRAY_BUFFER_BINDING BLEND BLEND_DST_ALPHA BLEND_DST_RGB BLEND_EQUATION_ALPHA
  BLEND_EQUATION_RGB BLEND_SRC_ALPHA BLEND_SRC_RGB COLOR_CLEAR_VALUE COLOR_WRITEMASK CULL_FACE CURRENT_PROGRAM
  DEPTH_TEST DITHER ELEMENT_ARRAY_BUFFER_BINDING FRAMEBUFFER_BINDING FRONT_FACE PACK_ALIGNMENT PACK_ROW_LENGTH
  PIXEL_PACK_BUFFER_BINDING PIXEL_UNPACK_BUFFER_BINDING RASTERIZER_DISCARD READ_FRAMEBUFFER_BINDING SCISSOR_BOX
  SCISSOR_TEST STENCIL_TEST UNPACK_ALIGNMENT UNPACK_COLORSPACE_CONVERSION_WEBGL UNPACK_FLIP_Y_WEBGL
  UNPACK_PREMULTIPLY_ALPHA_WEBGL UNPACK_SKIP_ROWS VIEWPORT`.split(/\s+/);
const VERTEX_ARRAY_BINDING = 0x85b5, UNITS = 3;

function readState(gl) {
  const state = SETTINGS.filter(name => name in gl).map(name => [name, gl.getParameter(gl[name])]);
  state.push(['vertex array', gl.getParameter(VERTEX_ARRAY_BINDING)]);
  state.push(['attribute', gl.getVertexAttrib(0, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)]);
  const active = gl.getParameter(gl.ACTIVE_TEXTURE);
  for (let unit = 0; unit < UNITS; unit++) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    state.push([`texture ${unit}`, gl.getParameter(gl.TEXTURE_BINDING_2D)]);
    if (gl.SAMPLER_BINDING) state.push([`sampler ${unit}`, gl.getParameter(gl.SAMPLER_BINDING)]);
  }
  gl.activeTexture(active);
  return state.map(([name, value]) => [name, value?.length ? [...value].join() : value]);
}

function newProgram(gl) {
  const program = gl.createProgram();
  for (const stage of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, `void main() { ${stage === gl.VERTEX_SHADER ? 'gl_Position' : 'gl_FragColor'} = vec4(0.0); }`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

/** State that would spoil a run, and that differs with `n`. */
function disturb(gl, n) {
  for (const name of ['BLEND', 'CULL_FACE', 'DEPTH_TEST', 'DITHER', 'RASTERIZER_DISCARD', 'SCISSOR_TEST', 'STENCIL_TEST'])
    if (name in gl) gl[n === 2 ? 'disable' : 'enable'](gl[name]);
  gl.blendFunc(gl.ZERO, n % 2 ? gl.SRC_ALPHA : gl.DST_ALPHA);
  gl.blendEquation(n % 2 ? gl.FUNC_SUBTRACT : gl.FUNC_REVERSE_SUBTRACT);
  gl.clearColor(0.25 * n, 0, 1, 1);
  gl.colorMask(false, n % 2, false, true);
  gl.frontFace(n % 2 ? gl.CW : gl.CCW);
  gl.scissor(n, n, 0, 0);
  gl.viewport(n, 1, 1, 1);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, n % 2);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  for (const name of [gl.UNPACK_ALIGNMENT, gl.PACK_ALIGNMENT]) gl.pixelStorei(name, 1 << n);
  gl.useProgram(newProgram(gl));
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  const arrays = gl.getExtension('OES_vertex_array_object');
  if (arrays) arrays.bindVertexArrayOES(arrays.createVertexArrayOES());
  else gl.bindVertexArray(gl.createVertexArray());
  for (const name of ['ARRAY_BUFFER', 'ELEMENT_ARRAY_BUFFER', 'PIXEL_PACK_BUFFER', 'PIXEL_UNPACK_BUFFER'])
    if (name in gl) gl.bindBuffer(gl[name], gl.createBuffer());
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  for (let unit = 0; unit < UNITS; unit++) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.bindSampler?.(unit, gl.createSampler());
  }
  gl.activeTexture(gl.TEXTURE0 + n);
  if (n === 2) gl.deleteTexture(gl.getParameter(gl.TEXTURE_BINDING_2D));
  if (n === 2) gl.deleteFramebuffer(gl.getParameter(gl.FRAMEBUFFER_BINDING));
  if (!gl.READ_FRAMEBUFFER) return;
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer());
  gl.pixelStorei(gl.PACK_ROW_LENGTH, 7 + n);
  gl.pixelStorei(gl.UNPACK_SKIP_ROWS, n);
}

export async function thePageKeepsItsState(webgl) {
  const gl = newContext(webgl);
  let device;
  for (const n of [1, 2, 3]) {
    disturb(gl, n);
    const before = readState(gl);
    device ??= await createDevice({gl});
    equal(await device.kernel(SCALE).run({A: device.tensor([1, 2, 3, 4, 5, 6], [3, 2]), k: n}).read(), [1, 2, 3, 4, 5, 6].map(x => n * x));
    equal(await device.kernel(HISTOGRAM).run({A: Float32Array.of(0.1, 0.6, 0.7)}).read(), [1, 0, 2, 0]);
    const pixels = [200, 100, 50, 128, 1, 2, 3, 255], picture = device.tensor(new ImageData(Uint8ClampedArray.from(pixels), 1));
    equal(await picture.readPixels(), pixels);
    picture.show();
    close(await (await (await device.model('/hues.onnx')).run({colours: device.tensor([1, 0, 0], [1, 3])})).odds.read(), [0.8, 0.1, 0.1], 1e-4);
    if (n === 3) device.dispose();
    readState(gl).forEach(([name, value], i) => ok(value === before[i][1], `${name} is ${value}, not ${before[i][1]}`));
    equal(gl.getError(), gl.NO_ERROR);
  }
}

export async function thePageKeepsItsErrors(webgl) {
  const gl = newContext(webgl), device = await createDevice({gl});
  gl.lineWidth(-1);
  equal(await device.kernel(SCALE).run({A: Float32Array.of(1), k: 2}).read(), [2]);
  equal([gl.getError(), gl.getError()], [gl.INVALID_VALUE, gl.NO_ERROR]);
  device.dispose();
}

export async function texturesGoBothWays(webgl) {
  const gl = newContext(webgl), device = await createDevice({gl}), texture = gl.createTexture();
  const define = (width, ...bytes) => {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(bytes));
  };
  define(1, 10, 20, 30, 40);
  const A = device.tensor(texture, [1, 1, 4]), scale = device.kernel(SCALE);
  const doubled = scale.run({A, k: 2}, {layout: 'image', storage: 'unorm8'}), info = doubled.texture();
  equal([info.width, info.height, info.format], [1, 1, 'RGBA8']);
  equal(gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER), gl.LINEAR);
  scale.run({A: doubled, k: 2}, {into: A});

  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  for (const [attached, wanted] of [[info.texture, [20, 40, 60, 80]], [texture, [40, 80, 120, 160]]]) {
    const found = new Uint8Array(4);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, attached, 0);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, found);
    equal(found, wanted);
  }
  doubled.show({framebuffer: gl.getParameter(gl.FRAMEBUFFER_BINDING), width: 1, height: 1});
  equal(await A.readPixels(), [20, 40, 60, 80]);

  await fails(() => device.tensor(texture, [2, 2, 4]), 'shape');
  define(2, ...Array(8).fill(0));
  await fails(() => scale.run({A, k: 1}), 'shape');
  gl.deleteTexture(texture);
  await fails(() => scale.run({A, k: 1}), 'argument', /no longer/);
  equal(gl.getError(), gl.NO_ERROR);
  device.dispose();
}

/** It draws a texture of ours, tinted, under a red square. three.js has only WebGL 2. */
export async function besideThreeJs(webgl) {
  if (webgl === 1) return;
  const renderer = new THREE.WebGLRenderer({canvas: new OffscreenCanvas(2, 1), antialias: false});
  renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  const gl = renderer.getContext(), device = await createDevice({gl}), scale = device.kernel(SCALE);
  const A = device.tensor([0.1, 0.2, 0.3], [1, 1, 3]), into = device.zeros([1, 1, 3], {layout: 'image', storage: 'unorm8'});
  const scene = new THREE.Scene(), camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
  scene.add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({map: new THREE.ExternalTexture(into.texture().texture)})));
  scene.add(new THREE.Mesh(new THREE.PlaneGeometry(1, 2).translate(0.5, 0, 0.5),
    new THREE.MeshBasicMaterial({color: new THREE.Color(1, 0, 0), transparent: true, opacity: 0.5})));
  for (const k of [1, 2, 3]) {
    scale.run({A, k}, {into});
    const counts = device.kernel(HISTOGRAM).run({A: into}), found = new Uint8Array(8);
    renderer.render(scene, camera);
    gl.readPixels(0, 0, 2, 1, gl.RGBA, gl.UNSIGNED_BYTE, found);
    const [r, g, b] = [0.1, 0.2, 0.3].map(x => 255 * k * x);
    close(found, [r, g, b, 255, (r + 255) / 2, g / 2, b / 2, 255], 1.5);
    equal(await counts.read(), [[2, 1, 0, 0], [1, 1, 1, 0], [0, 1, 1, 1]][k - 1]);
  }
  equal(gl.getError(), gl.NO_ERROR);
  device.dispose();
}
