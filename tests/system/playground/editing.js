// The editor, its errors, and the controls of uniforms.
import assert from 'node:assert/strict';
import { flat, GRADIENT, gradient } from './kernels.js';
import { plain } from './pictures.js';

export const once = {
  async 'the code is highlighted, and an error is marked at its place'(user) {
    await user.write(GRADIENT.replace('idx[1]', 'ix[1]'));
    assert.deepEqual(await user.editor.locator('.annotation').allTextContents(), ['@shape']);
    assert.deepEqual(await user.editor.locator('.keyword').allTextContents(), ['return']);
    assert.match(await user.problem(), /unknown name 'ix'[^^]*Line 3$/);
    assert.equal(await user.page.textContent('.cm-line:nth-child(3) .cm-lintRange-error'), 'ix');
    assert.ok(await user.button('Save PNG').isDisabled());
    await user.button('Line 3').click();
    await user.page.keyboard.press('ArrowRight');
    await user.settled(user.page.keyboard.type('d'));
    await user.expectPicture(gradient);
    assert.equal(await user.page.locator('.cm-lintRange-error').count(), 0);
  },

  async 'a fault is shown at its line'(user) {
    await user.write('vec3 process(int idx[2]) {\n  return A(idx[0], 9000 + int(A().r));\n}');
    assert.match(await user.problem(), /A\(0, 9000\) is outside[^]*Line 2/);
  },

  async 'a uniform can be typed and left at once'(user) {
    await user.write(flat('', '0.0'));
    await user.page.keyboard.press('Control+Home');
    await user.page.keyboard.type('uniform float g;');
    await user.page.keyboard.press('Escape');
    await user.settled(user.page.keyboard.press('Tab'));
    assert.equal(await user.editor.evaluate(editor => editor.matches(':focus')), false);
    assert.equal(await user.field('g').inputValue(), '1');

    await user.startWriting(flat('uniform float g, h;', 'g, h / 2.0, 0'));
    await user.set('g', '0.2');
    await user.page.keyboard.press('Tab');
    await user.expectPicture(plain(2, 2, 0.2, 0.5, 0));
  },

  async 'a control follows its uniform\'s type and default'(user) {
    await user.write(flat('uniform float g = 0.25;', 'g'));
    await user.set('g, slider', '0.4');
    assert.equal(await user.field('g').inputValue(), '0.4');
    await user.write(flat('uniform float g = 0.25;', '2.0 * g'));
    await user.expectPicture(plain(2, 2, 0.8, 0.8, 0.8));
    await user.write(flat('uniform float g = 0.1;', 'g'));
    await user.expectPicture(plain(2, 2, 0.1, 0.1, 0.1));

    await user.set('g', '0.7');
    await user.write(flat('uniform int g;', 'float(g) / 4.0'));
    assert.equal(await user.field('g').inputValue(), '1');
    await user.set('g', '2.5');
    assert.equal(await user.page.textContent('.complaint'), 'Give a whole number.');
    await user.expectPicture(plain(2, 2, 0.25, 0.25, 0.25));

    await user.write(flat('uniform bool g;', 'g'));
    await user.expectPicture(plain(2, 2, 0, 0, 0));
    await user.settled(user.field('g').check());
    await user.expectPicture(plain(2, 2, 1, 1, 1));
    await user.settled(user.button('Reset').click());
    await user.expectPicture(plain(2, 2, 0, 0, 0));
  },

  async 'colours, vectors, matrices, arrays and structs have controls'(user) {
    await user.write(flat(
      'uniform vec3 colour; uniform vec2 v; uniform mat2 m; uniform bool b[2]; struct S { float k; }; uniform S s;',
      'colour.r, (m * v).y, b[1] ? s.k : 0.0'));
    await user.expectPicture(plain(2, 2, 1, 1, 0));
    for (const [label, value] of Object.entries({
      'colour': '#330000', 'v.x': '0.3', 'm': '0, 2, 0, 0', 'b': 'false, true', 's.k': '0.9',
    })) await user.set(label, value);
    await user.expectPicture(plain(2, 2, 0.2, 0.6, 0.9));
  },
};
