// The playground as its user sees it. run.sh sets CHROMIUM and SITE.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { deflateSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import * as inPage from './page.js';
import { fromBytes } from './pictures.js';

// To compose the page through SwiftShader would take most of the tests' time.
const FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-compositing'];
const PATIENCE_MS = 60_000;

export const site = process.env.SITE;
export const fileUrl = pathToFileURL(join(site, 'index.html')).href;

export const launch = () => chromium.launch({executablePath: process.env.CHROMIUM, args: FLAGS});

export const linkTo = (source, settings = [], page = fileUrl) =>
  `${page}#kernel=${deflateSync(JSON.stringify({source, settings})).toString('base64url')}`;

export function decodePng(bytes) {
  const {height, width, data} = PNG.sync.read(bytes);
  return fromBytes(height, width, data);
}

/** At least 95% of it is compared, to one step of its 8 bits. */
export function assertPicture(found, wanted) {
  const {height, width} = wanted;
  assert.deepEqual([found.height, found.width], [height, width]);
  let compared = 0;
  for (let i = 0; i < height * width * 3; i++) {
    const y = Math.floor(i / 3 / width), x = Math.floor(i / 3) % width, channel = i % 3;
    const value = wanted.at(y, x, channel);
    if (value === undefined) continue;
    compared++;
    if (!(Math.abs(found.at(y, x, channel) - value) <= 1 / 255))
      assert.fail(`[${y}, ${x}, ${channel}] is ${found.at(y, x, channel)}, expected ${value}`);
  }
  assert.ok(compared >= 0.95 * height * width * 3, `only ${compared} values were compared`);
}

export class User {
  /** What no page should do: throw, break its content policy, or ask another site for anything. */
  faults = [];

  /** With storage of their own. Animations start paused, so that a picture can be known. */
  static async arrive(browser) {
    const context = await browser.newContext({viewport: {width: 1280, height: 760}, reducedMotion: 'reduce'});
    context.setDefaultTimeout(PATIENCE_MS);
    return new User(await context.newPage());
  }

  constructor(page) {
    this.page = page;
    page.on('pageerror', error => this.faults.push(error.message));
    page.on('console', message => /Content Security/.test(message.text()) && this.faults.push(message.text()));
    page.on('request', request =>
      /^(file:|data:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || this.faults.push(request.url()));
  }

  async leave() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }

  async settled(action) {
    await action;
    await this.page.waitForSelector('#stage[aria-busy=false]');
  }

  visit(url) {
    return this.settled(this.page.goto(url));
  }

  reload() {
    return this.settled(this.page.reload());
  }

  use(webgl) {
    return this.settled(this.field(`WebGL ${webgl}`).check());
  }

  choose(label) {
    return this.settled(this.page.selectOption('#kernels', {label}));
  }

  field(label) {
    return this.page.locator(`input[aria-label="${label}"]`);
  }

  button(name) {
    return this.page.locator(`button:text-is("${name}"), button[aria-label="${name}"]`);
  }

  get editor() {
    return this.page.locator('#editor .cm-content');
  }

  async startWriting(source) {
    await this.editor.focus();
    await this.page.keyboard.press('Control+a');
    await this.page.keyboard.insertText(source);
    await this.page.keyboard.press('Control+Enter');
  }

  write(source) {
    return this.settled(this.startWriting(source));
  }

  set(label, value) {
    return this.settled(this.field(label).fill(value));
  }

  async source() {
    return (await this.editor.locator('.cm-line').allTextContents()).join('\n');
  }

  /** Its title, message and buttons; undefined if none is shown. */
  async problem() {
    const panel = this.page.locator('#problem');
    return await panel.isVisible() ? panel.innerText() : undefined;
  }

  async picture(canvas = '#result') {
    const url = await this.page.locator(canvas).evaluate(inPage.readCanvas);
    return decodePng(Buffer.from(url.split(',')[1], 'base64'));
  }

  async expectPicture(wanted) {
    assert.equal(await this.problem(), undefined);
    assertPicture(await this.picture(), wanted);
  }

  /** Plays until that step or a little further, and returns where it paused. */
  async playTo(least) {
    await this.button('Play').click();
    const step = async () => Number(await this.page.textContent('#step'));
    while (await step() < least) await this.page.evaluate(inPage.nextFrames);
    await this.settled(this.button('Pause').click());
    return {step: await step(), seconds: Number(await this.page.textContent('#seconds'))};
  }

  screenshot(name) {
    return this.page.screenshot({path: join(site, '..', `playground-${name}.png`)});
  }
}
