// The user's kernels, and links. Each of these starts with an empty store.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, extname, join } from 'node:path';
import { flat, GRADIENT, gradient } from './kernels.js';
import * as inPage from './page.js';
import { plain } from './pictures.js';
import { fileUrl, linkTo, site, User } from './user.js';

const TYPES = {'.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript'};
const OWN = flat('uniform float g = 0.2; // naïve ✓', 'g');
const MARKUP = '<img src=x onerror=alert(1)>';

const titles = user => user.page.locator('optgroup[label="Your kernels"] option').allTextContents();

export async function kernelsAreKept(user) {
  await user.visit(linkTo(GRADIENT));
  await user.write(OWN);
  await user.set('g', '0.6');
  await user.reload();
  assert.equal(await user.source(), OWN);
  await user.expectPicture(plain(2, 2, 0.6, 0.6, 0.6));

  await user.choose('Feedback: Game of Life');
  await user.write(GRADIENT);
  assert.deepEqual(await titles(user), ['Feedback: Game of Life, edited', 'Shared kernel, edited']);
  await user.choose('Shared kernel, edited');
  assert.equal(await user.source(), OWN);

  const otherTab = new User(await user.page.context().newPage());
  await otherTab.visit(fileUrl);
  await otherTab.write(`${OWN} // other`);
  await user.write(`${OWN} // first`);
  await otherTab.page.close();
  await user.choose('Shared kernel, edited');
  assert.equal(await user.source(), `${OWN} // other`);

  user.page.once('dialog', dialog => dialog.accept());
  await user.settled(user.button('Delete this kernel').click());
  assert.equal(await user.source(), `${OWN} // first`);
  assert.equal((await titles(user)).length, 2);

  await user.page.evaluate(inPage.refuseStorage);
  await user.write(OWN);
  assert.match(await user.page.textContent('#notice'), /will not store/);
  await user.choose('Feedback: Game of Life, edited');
  await user.choose('Shared kernel, edited 2');
  assert.equal(await user.source(), OWN);
  user.page.once('dialog', dialog => dialog.accept());
}

async function serve() {
  const server = createServer(async ({url}, response) => {
    const name = basename(url) || 'index.html';
    response.writeHead(200, {'content-type': TYPES[extname(name)]}).end(await readFile(join(site, name)));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

export async function linksHoldKernels(user) {
  const home = await serve();
  await user.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await user.visit(linkTo(GRADIENT, [], home));
  await user.write(OWN);
  await user.set('g', '0.6');
  await user.button('Share').click();
  await user.button('Copy link').click();
  await user.page.getByText('Copied.').waitFor();
  const link = await user.page.evaluate(inPage.readClipboard);
  await user.button('Close').click();
  await user.write(GRADIENT);

  await user.page.goto(link);
  await user.settled(user.field('g').waitFor());
  assert.equal(await user.source(), OWN);
  await user.expectPicture(plain(2, 2, 0.6, 0.6, 0.6));
  await user.choose('Shared kernel, edited');
  await user.expectPicture(gradient);

  for (const [bad, complaint] of [
    [link.slice(0, -9), 'is damaged'], [linkTo(' '.repeat(5e6), [], home), 'at most 128 KB'],
    [linkTo(7, [], home), 'is damaged'],
  ]) {
    await user.page.goto(bad);
    await user.page.locator('#notice', {hasText: complaint}).waitFor();
    assert.equal(await user.source(), GRADIENT);
  }

  await user.page.goto(linkTo(OWN, [{name: 'g', signature: 'float=0.2', numbers: [1, 2]}], home));
  await user.settled(user.field('g').waitFor());
  await user.expectPicture(plain(2, 2, 0.2, 0.2, 0.2));

  await user.page.goto(linkTo(`#error ${MARKUP}\n// ${MARKUP}`, [{name: MARKUP, signature: MARKUP, numbers: []}], home));
  await user.page.locator('#problem', {hasText: 'onerror'}).waitFor();
  await user.page.hover('.cm-lint-marker');
  await user.page.locator('.cm-tooltip', {hasText: 'onerror'}).waitFor();
  assert.equal(await user.page.locator('img[src]').count(), 0);
}
