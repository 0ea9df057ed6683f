// Builds each example against the packed tarball, uses it as a visitor would, and watches the pixels of its mouth.
import { cpSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../scripts/chromium.js';
import { fromRoot } from '../../scripts/entries.js';
import { serve } from '../../scripts/serve.js';
import { install, makeFolder, pack, run, siteOf } from '../package/support.js';
import { LOOPBACK_ONLY } from '../support/browser.js';
import { pipecatPython, startServer } from '../support/servers.js';

/** Set EXAMPLES_APP to a folder outside the repository to keep the installed tools between runs. */
const app = process.env.EXAMPLES_APP ?? makeFolder();
const inApp = (path) => join(app, path);
const tool = (name) => inApp(`node_modules/.bin/${name}`);
let browser;

beforeAll(async () => {
  cpSync(fromRoot('examples'), app, {
    recursive: true,
    filter: (path) => !/(node_modules|\.venv|\.next|dist)$/.test(path),
  });
  rmSync(inApp('node_modules/lipstream'), { recursive: true, force: true });
  const { tarball } = await pack(app);
  await run(app, 'npm', 'pkg', 'set', `dependencies.lipstream=file:${tarball}`);
  await install(app);
  const args = [...LOOPBACK_ONLY, '--use-fake-ui-for-media-stream', '--enable-unsafe-swiftshader'];
  browser = await launchChromium({ autoplay: false, args });
});
afterAll(async () => {
  await browser?.close();
  if (!process.env.EXAMPLES_APP) rmSync(app, { recursive: true, force: true });
});

async function start(program, ...args) {
  const server = await startServer(program, args, { cwd: app, variables: { PORT: '0' } });
  onTestFinished(server.stop);
  return server.url;
}

async function buildWithVite(name) {
  await run(app, tool('vite'), 'build', name);
  return start(tool('vite'), 'preview', name, '--host', '127.0.0.1');
}

/** Keeps, for each frame, how many pixels of the canvas have the dark red of the inside of a mouth. */
function watchMouth(canvas) {
  const copy = new OffscreenCanvas(160, 160).getContext('2d', { willReadFrequently: true });
  window.mouthSizes = [];
  const measure = () => {
    copy.clearRect(0, 0, 160, 160);
    copy.drawImage(canvas, 0, 0, 160, 160);
    const { data } = copy.getImageData(0, 80, 160, 45);
    const isMouth = (red, i) => i % 4 === 0 && red > 55 && red < 135 && data[i + 1] < 0.35 * red && data[i + 3] === 255;
    mouthSizes.push(data.filter(isMouth).length);
  };
  // A WebGL canvas can be read only in the frame that drew it.
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) => request((time) => [draw(time), measure()]);
}

async function expectMouthToMove(url, prepare = async (_page) => {}) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  page.setDefaultTimeout(300_000);
  const errors = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  await prepare(page);
  await page.goto(url);
  await page.locator('canvas').evaluate(watchMouth);
  await page.waitForFunction(() => mouthSizes.length > 60);
  const atRest = await page.evaluate(() => Math.max(...mouthSizes.splice(0)));
  await page.locator('button:enabled:visible').click();
  await page.waitForFunction((open) => mouthSizes.some((size) => size > open), atRest + 40);
  await page.waitForFunction(() => new Set(mouthSizes).size > 10, undefined, { timeout: 30_000 });
  await page.waitForFunction((shut) => mouthSizes.at(-1) <= shut, atRest + 5, { timeout: 30_000 });
  expect(errors).toEqual([]);
}

test('plain HTML', async () => {
  await expectMouthToMove(await start('npm', 'run', 'plain-html'));
});

test('React Three Fiber with a VRM', async () => {
  await expectMouthToMove(await buildWithVite('react-vrm'));
});

test('Next.js with the OpenAI Agents SDK', async () => {
  await run(app, tool('next'), 'build', 'next-openai');
  await expectMouthToMove(await start(tool('next'), 'start', 'next-openai', '--hostname', '127.0.0.1'));
});

test('a Pipecat bot with Piper', async () => {
  await run(app, tool('vite'), 'build', 'pipecat');
  const url = await start(await pipecatPython(), '-B', fromRoot('test/support/pipecat_server.py'), inApp('pipecat'));
  await expectMouthToMove(url);
});

test('Kokoro in a worker', async () => {
  // The page reaches nothing but loopback, so the files that it would fetch are served from here.
  const model = 'onnx-community/Kokoro-82M-v1.0-ONNX';
  const names = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'onnx/model_quantized.onnx'];
  const folder = fromRoot('.cache/kokoro');
  mkdirSync(folder, { recursive: true });
  await run(app, join(await pipecatPython(), '../hf'), 'download', model, ...names, '--local-dir', folder);
  const files = {
    ...Object.fromEntries(names.map((name) => [`/${name.split('/').pop()}`, readFileSync(join(folder, name))])),
    ...siteOf(inApp('node_modules/@huggingface/transformers/dist')),
    '/af_heart.bin': readFileSync(inApp('node_modules/kokoro-js/voices/af_heart.bin')),
  };
  const mirror = await serve(files, { 'access-control-allow-origin': '*' });
  onTestFinished(mirror.close);
  const redirect = (route) => {
    const location = `${mirror.url}/${route.request().url().split('/').pop()}`;
    return route.fulfill({ status: 302, headers: { location, 'access-control-allow-origin': '*' } });
  };
  await expectMouthToMove(await buildWithVite('kokoro-worker'), (page) => page.context().route(/^https:/, redirect));
});
