// A real model against ONNX Runtime: as a plain module on WebGL 2, and through Vite on WebGL 1.
import { test } from 'node:test';
import { buildWithVite, inChromium } from './site.js';

await inChromium(async open => {
  await test('yunet on WebGL 2, as a plain module', async () => (await open()).call('yunet', 'run', 2));
  await test('yunet on WebGL 1, through Vite', async () => {
    await buildWithVite();
    await (await open('built/index.html')).page.evaluate('runYunet(1)');
  });
});
