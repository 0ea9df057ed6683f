import { readFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';
import { expect, onTestFinished } from 'vitest';
import { fromRoot } from '../../scripts/entries.js';

export const SPEECH = fromRoot('test/fixtures/speech.wav');
export const speechFile = (name) => ({ name, bytes: readFileSync(SPEECH), type: 'audio/wav' });

/** The fake microphone says the speech fixture over and over, so that no test depends on when it opens. */
export const TALKING = { args: ['--use-fake-ui-for-media-stream', `--use-file-for-fake-audio-capture=${SPEECH}`] };

export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 100 });
export const textOf = (page, selector) =>
  eventually(async () => (await page.locator(selector).allInnerTexts()).join('\n'));
export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

/** Runs in the page. With no graphics card, drawing at full rate starves the rest of a test. */
function drawSlowly() {
  const request = requestAnimationFrame;
  const waiting = [];
  const run = (now) => waiting.splice(0).map((callback) => callback(now));
  window.requestAnimationFrame = (callback) => waiting.push(callback) === 1 && setTimeout(() => request(run), 90);
}

/** Opens a page in a fresh profile for one test, which fails on any console error. */
export async function visit(studio, path, options = {}) {
  const beforeLoad = (page) => Promise.all([page.addInitScript(drawSlowly), options.beforeLoad?.(page)]);
  const viewport = { width: 480, height: 640 };
  const { page, errors, close } = await studio.open(path, { viewport, ...options, beforeLoad });
  page.setDefaultTimeout(60_000);
  onTestFinished(async () => {
    await close();
    expect(errors).toEqual([]);
  });
  return page;
}

export async function downloadOf(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return readFileSync(await download.path());
}

/** A PNG of one pixel. */
export function picture(name, ...rgb) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const header = chunk('IHDR', Buffer.concat([word(1), word(1), Buffer.of(8, 2, 0, 0, 0)]));
  const pixels = chunk('IDAT', deflateSync(Buffer.of(0, ...rgb)));
  const bytes = Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), header, pixels, chunk('IEND', Buffer.of())]);
  return { name, bytes };
}

/** Counts the avatar's pixels of one colour, or all that are drawn, in the next frame. */
export function countPixels(page, rgb = undefined) {
  return page.evaluate(async (rgb) => {
    await new Promise(requestAnimationFrame);
    const avatar = document.querySelector('#portrait canvas');
    if (!avatar) return 0;
    const { width, height } = avatar;
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    context.drawImage(avatar, 0, 0);
    const { data } = context.getImageData(0, 0, width, height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] === 255 && (rgb ?? []).every((value, i) => data[at + i] === value)) count++;
    }
    return count;
  }, rgb);
}

/** The colour of the cartoon's throat, which shows only in an open mouth. */
const THROAT = [0x4d, 0x15, 0x30];

export const expectOpenMouth = (page) => eventually(() => countPixels(page, THROAT)).toBeGreaterThan(10);
export const expectShutMouth = (page) => eventually(() => countPixels(page, THROAT)).toBe(0);

/** Stands in for the user's hand on the microphone's cable: `unplug()` and `plugIn()` in the page. */
export const withCable = (page) =>
  page.addInitScript(() => {
    const { mediaDevices } = navigator;
    const open = mediaDevices.getUserMedia.bind(mediaDevices);
    let pluggedIn = true;
    window.tracks = [];
    mediaDevices.getUserMedia = async (constraints) => {
      if (!pluggedIn) throw new DOMException('Requested device not found', 'NotFoundError');
      const stream = await open(constraints);
      tracks.push(...stream.getTracks());
      return stream;
    };
    window.unplug = () => {
      pluggedIn = false;
      for (const track of tracks) track.stop();
    };
    window.plugIn = () => {
      pluggedIn = true;
    };
  });

export const openMicrophones = (page) =>
  page.evaluate(() => tracks.filter(({ readyState }) => readyState === 'live').map(({ label }) => label));

export const withDenial = (page) =>
  page.addInitScript(() => {
    navigator.mediaDevices.getUserMedia = () =>
      Promise.reject(new DOMException('Permission denied', 'NotAllowedError'));
  });

/** The colour of each picture that shows on a face of pictures. */
export const shownColors = (page) =>
  page.locator('#portrait img').evaluateAll((images) =>
    images
      .filter(({ style }) => style.visibility === 'visible')
      .map((image) => {
        const context = new OffscreenCanvas(1, 1).getContext('2d');
        context.drawImage(image, 0, 0);
        return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
      }),
  );
