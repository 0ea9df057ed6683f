import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { overlayLink } from '../../demo/stage/setup/document.js';
import { defaultSettings } from '../../demo/stage/setup/settings.js';
import { accessibilityProblems, dropFiles, startStudio } from '../support/studio.js';
import { vowelVrm } from '../unit/rigs/avatars.js';
import {
  countPixels,
  downloadOf,
  eventually,
  expectOpenMouth,
  expectShutMouth,
  openMicrophones,
  press,
  TALKING,
  textOf,
  visit,
  withCable,
  withDenial,
} from './stage-helpers.js';

let studio: Awaited<ReturnType<typeof startStudio>>;
beforeAll(async () => {
  const args = [...TALKING.args, '--host-resolver-rules=MAP absolute ~NOTFOUND'];
  studio = await startStudio(['index.html', 'overlay.html'], { args });
});
afterAll(() => studio.close());

/** A fresh profile, with the object that OBS adds to a page. */
const inObs = (address, prepare = withCable) =>
  visit(studio, address, {
    viewport: { width: 320, height: 240 },
    async beforeLoad(page) {
      await page.addInitScript(() => Object.assign(window, { obsstudio: {} }));
      await prepare(page);
    },
  });
const linkWith = (settings) => overlayLink({ ...defaultSettings(), ...settings }, studio.url);
const backgroundOf = (page) => page.locator('#portrait').evaluate((frame) => getComputedStyle(frame).backgroundColor);

describe('the overlay link', () => {
  it('brings the look and the microphone to a fresh profile, and starts with no click', async () => {
    const stage = await visit(studio, 'index.html', {
      permissions: ['clipboard-read', 'clipboard-write', 'microphone'],
    });
    await stage.getByLabel('Microphone', { exact: true }).selectOption('Fake Audio Input 2');
    await stage.getByText('Fine-tune').click();
    await stage.getByLabel('Hair').fill('#123456');
    await stage.getByLabel('Background').selectOption('green');
    await textOf(stage, '.steps').toMatch(/Sync Offset to \d+ ms/);
    await press(stage, 'Copy overlay link');
    await textOf(stage, '.notice').toContain('copied');
    const link = await stage.evaluate(() => navigator.clipboard.readText());
    await stage.close();

    const page = await inObs(link);
    await expectOpenMouth(page);
    expect(await openMicrophones(page)).toEqual(['Fake Audio Input 2']);
    expect(await countPixels(page, [0x12, 0x34, 0x56])).toBeGreaterThan(1000);
    expect(await backgroundOf(page)).toBe('rgb(0, 255, 0)');
    expect(await page.locator('#cards').innerText()).toBe('');

    await page.evaluate(() => unplug());
    await textOf(page, '#cards').toMatch(/Plug/);
    await page.evaluate(() => plugIn());
    await textOf(page, '#cards').toBe('');
  });

  it('opens no other microphone in place of a missing one, and shows its name as text', async () => {
    const page = await inObs(linkWith({ microphone: '<b>Yeti</b>' }));
    await textOf(page, '#cards').toContain('“<b>Yeti</b>” is not plugged in');
    expect(await openMicrophones(page)).toEqual([]);
    expect(await backgroundOf(page)).toBe('rgba(0, 0, 0, 0)');
  });

  it('names the flag that OBS needs, and still takes emotions from keys and from a Stage', async () => {
    const page = await inObs(linkWith({}), withDenial);
    await textOf(page, '#cards').toContain('--enable-media-stream');
    await page.keyboard.press('4');
    await expectOpenMouth(page);
    const stage = await page.context().newPage();
    await stage.goto(studio.url);
    await stage.keyboard.press('0');
    await stage.close();
    await expectShutMouth(page);
  });

  it('shows the default face and a message when it was cut short', async () => {
    const page = await inObs(linkWith({ face: 'head' }).slice(0, -30));
    await textOf(page, '#cards').toContain('damaged or cut short');
    await expectOpenMouth(page);
  });
});

describe('the overlay file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'lipstream overlay '));
  const path = join(folder, 'overlay.html');
  const address = pathToFileURL(path).href;
  beforeAll(async () => {
    const { page, errors, close } = await studio.open('index.html', { viewport: { width: 480, height: 640 } });
    await dropFiles(page, [{ name: '</script><!--.vrm', bytes: vowelVrm(1) }]);
    page.setDefaultTimeout(60_000);
    await page.getByText('holds your avatar').waitFor();
    writeFileSync(path, await downloadOf(page, 'Download overlay file'));
    await close();
    expect(errors).toEqual([]);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  it('makes the user’s VRM talk in a fresh profile, with no click and no server', async () => {
    const requests = [];
    const page = await inObs(address, async (page) => {
      page.on('request', (request) => requests.push(request.url()));
      await withCable(page);
    });
    await page.locator('[data-kind=model]').waitFor();
    // The mouth of this avatar is a strip that grows as it opens.
    const sizes = [];
    await eventually(async () => {
      sizes.push(await countPixels(page));
      return Math.max(...sizes) - 2 * Math.min(...sizes);
    }).toBeGreaterThan(500);
    expect(await page.locator('#cards').innerText()).toBe('');
    expect(requests.filter((url) => !/^(blob|data):/.test(url))).toEqual([address]);
  });

  it('tells its address and the delay when opened in an ordinary browser', async () => {
    const page = await visit(studio, address, { beforeLoad: withCable });
    await textOf(page, '#guide').toMatch(/Sync Offset to \d+ ms/);
    expect(await page.getByLabel('Address for OBS').inputValue()).toBe(address);
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(await openMicrophones(page)).toEqual([]);
    await press(page, 'Try it here');
    await eventually(() => openMicrophones(page)).toHaveLength(1);
  });

  it('gives the address to use when OBS serves it as a local file', async () => {
    // The request is answered here, as OBS answers it, and goes to no network.
    const page = await inObs('http://absolute/C:/Avatars/me.html', (page) =>
      page.route('**/*', (route) => route.fulfill({ path })),
    );
    await textOf(page, '#cards').toContain('Turn off “Local file”, and use this URL: file:///C:/Avatars/me.html');
  });
});
