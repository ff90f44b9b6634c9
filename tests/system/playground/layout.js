// A phone's screen, in the dark, and by keyboard.
import assert from 'node:assert/strict';
import { flat } from './kernels.js';
import * as inPage from './page.js';
import { plain } from './pictures.js';

async function assertOnScreen(user, selector, leastHeight) {
  const {x, y, width, height} = await user.page.locator(selector).boundingBox();
  assert.ok(x >= 0 && y >= 0 && x + width <= 390 && y + height <= 720 && height >= leastHeight, selector);
  assert.equal(await user.page.locator(selector).evaluate(inPage.overflowsSideways), false, selector);
}

export async function fitsPhone(user) {
  const {keyboard} = user.page;
  await user.page.setViewportSize({width: 390, height: 720});
  await user.page.emulateMedia({colorScheme: 'dark'});
  await user.write(flat('uniform bool lit;', 'lit'));
  await user.page.focus('#kernels');
  for (let presses = 0; !await user.page.locator('#view-kernel:focus').count(); presses++) {
    assert.ok(presses < 5);
    await keyboard.press('Tab');
  }
  await keyboard.press('ArrowRight');
  for (let presses = 0; !await user.page.locator('[aria-label=lit]:focus').count(); presses++) {
    assert.ok(presses < 5);
    await keyboard.press('Tab');
  }
  await user.settled(keyboard.press('Space'));
  await user.expectPicture(plain(2, 2, 1, 1, 1));
  await assertOnScreen(user, '#result', 200);

  await user.page.check('#view-kernel');
  await user.write(flat('', 'a_very_long_name'.repeat(9)));
  for (const [selector, height] of [['html', 720], ['#result', 150], ['#editor', 180], ['#problem', 60], ['#actions', 40]])
    await assertOnScreen(user, selector, height);
  await user.screenshot('narrow');

  const background = () => user.page.locator('body').evaluate(inPage.backgroundOf);
  assert.match(await background(), /^rgb\(\d\d,/);
  await user.page.emulateMedia({colorScheme: 'light'});
  assert.match(await background(), /^rgb\(2\d\d,/);
}
