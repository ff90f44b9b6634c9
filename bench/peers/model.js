// Times a real model in Chromium: by the npm package, or by ONNX Runtime Web in one configuration.
import {openBrowser} from './browser.js';

// `side` is 'package', 'packed' or 'unpacked'. Each has a browser of its own, so that none finds a program that another has compiled.
export async function timeInBrowser(side, {folder, ports, dist, budget}) {
  const browser = await openBrowser(folder, {dist});
  try {
    return {version: browser.version, ...await (await browser.openPage('model')).call('measure', side, ports, budget)};
  } finally {
    await browser.close();
  }
}
