// Kernels that are right: the examples, animation, and results of every kind.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { GRADIENT, gradient, makePhoto } from './kernels.js';
import * as inPage from './page.js';
import * as pictures from './pictures.js';
import { assertPicture, decodePng } from './user.js';

const photo = makePhoto(0);
const mandelbrot = pictures.mandelbrot([-0.6, 0], 3.4);

export async function bringPhoto(user, {file}, name = 'photo.png') {
  const choosing = user.page.waitForEvent('filechooser');
  await user.button('Choose a picture').click();
  await (await choosing).setFiles({name, mimeType: 'image/png', buffer: file});
  await user.settled(user.page.getByText(name, {exact: true}).waitFor());
}

export const onBothVersions = {
  async 'the examples match the CPU'(user, webgl) {
    await bringPhoto(user, photo);
    await user.choose('Mandelbrot set');
    await user.expectPicture(mandelbrot);
    if (webgl === 2) await user.screenshot('wide');
    await user.choose('Rosette');
    await user.set('petals', '4');
    await user.expectPicture(pictures.rosette(4, 0));
    await user.choose('Photo: tint');
    await user.expectPicture(pictures.tint(photo, [1, 0.8, 0.6], 0.8, false));
    await user.choose('Photo: blur');
    await user.expectPicture(pictures.blur(photo));
    await user.choose('Photo: edges');
    await user.expectPicture(pictures.edges(photo, 1.5));
    await user.choose('Shadertoy: ripples');
    await user.expectPicture(pictures.ripples(photo.height, photo.width, 0));
  },

  async 'the generated shader is shown'(user, webgl) {
    await user.write(GRADIENT);
    await user.page.check('#view-shader');
    const shader = await user.page.innerText('#shader .cm-content');
    assert.match(shader, /precision highp float/);
    assert.equal(shader.startsWith('#version 300 es'), webgl === 2);
    await user.page.check('#view-kernel');
  },

  async 'feedback plays, pauses and restarts'(user) {
    await user.choose('Feedback: Game of Life');
    const seed = await user.picture();
    const {step} = await user.playTo(5);
    await user.expectPicture(pictures.life(seed, step));
    await user.set('fading.x', '0.5');
    await user.expectPicture(pictures.life(seed, step));
    await user.settled(user.button('Restart').click());
    await user.expectPicture(seed);
  },

  async 'a Shadertoy shader gets the time, the picture and its last frame'(user) {
    await user.write(`void mainImage(out vec4 colour, in vec2 at) {
      float frames = texelFetch(iChannel1, ivec2(at), 0).a;
      colour = vec4(fract(iTime / 8.0), frames / 255.0, texture(iChannel0, at / iResolution.xy).b, frames + 1.0);
    }`);
    const {step, seconds} = await user.playTo(6);
    assert.ok(seconds > 0);
    const at = (y, x, c) => [seconds / 8 % 1, Math.min(step / 255, 1), photo.at(y, x, 2)][c];
    await user.expectPicture({...photo, at});
  },
};

export const once = {
  async 'the input is shown, and can be dropped or pasted'(user) {
    await user.write('vec3 process(int idx[2]) { return A().bgr; }');
    for (const [seed, type] of ['drop', 'paste'].entries()) {
      const other = makePhoto(seed + 1, 5, 7), name = `${type}.png`;
      await user.editor.evaluate(inPage.deliverFile, {type, name, bytes: [...other.file]});
      await user.settled(user.page.getByText(name).waitFor());
      assertPicture(await user.picture('#input'), other);
      await user.expectPicture({...other, at: (y, x, c) => other.at(y, x, 2 - c)});
    }
    await user.page.setInputFiles('#file', {name: 'notes.png', mimeType: 'image/png', buffer: Buffer.from('no')});
    await user.page.getByText('notes.png is not a picture').waitFor();
    await bringPhoto(user, makePhoto(0, 2, 4096), 'wide.png');
    assert.equal(await user.page.textContent('#input-shape'), '[1, 2048, 3]');
    await bringPhoto(user, photo);
  },

  async 'the result is saved as a PNG'(user) {
    await user.write(GRADIENT);
    const [download] = await Promise.all([user.page.waitForEvent('download'), user.button('Save PNG').click()]);
    assert.match(download.suggestedFilename(), /\.png$/);
    assertPicture(decodePng(await readFile(await download.path())), gradient);
  },

  async 'a shader follows the pointer'(user) {
    await user.write('@shape(2, 4) void mainImage(out vec4 c, in vec2 at) { c = vec4(floor(iMouse.xy) / 4.0, 0, 1); }');
    const {width, height} = await user.page.locator('#result').boundingBox();
    await user.settled(user.page.click('#result', {position: {x: 0.9 * width, y: 0.45 * height}}));
    await user.expectPicture(pictures.plain(2, 4, 3 / 4, 1 / 4, 0));
  },

  async 'a grey result is fed back, and any other is shown as numbers'(user) {
    await user.write('@shape(2, 3) float process(int idx[2]) { return Previous() + 1.0 / 255.0; }');
    const grey = Math.min(((await user.playTo(3)).step + 1) / 255, 1);
    await user.expectPicture(pictures.plain(2, 3, grey, grey, grey));
    await user.write('@shape(4) @scan(add, 0) int process(int idx[1]) { return idx[0]; }');
    assert.equal(await user.page.innerText('#numbers'), '0, 1, 3, 6');
    assert.ok(await user.button('Save PNG').isDisabled());
  },

  async 'the manual\'s kernel runs'(user) {
    const manual = await readFile(new URL('../../../docs/playground.md', import.meta.url), 'utf8');
    await user.write(/```glsl trail\.glsl\n([^]*?)```/.exec(manual)[1]);
    const {step} = await user.playTo(2);
    await user.expectPicture({...photo, at: (...place) => photo.at(...place) * (1 - 0.98 ** (step + 1))});
  },
};
