import { readFileSync } from 'node:fs';
import { FORMATS, readTrack, toCues } from 'lipstream/tracks';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { encodeWav } from '../../demo/timeline/scope/wav.js';
import { accessibilityProblems, dropFiles, startStudio } from '../support/studio.js';

const bomb = { name: 'bomb.wav', bytes: readFileSync(new URL('../fixtures/a-bomb.wav', import.meta.url)) };
const transcript = { name: 'bomb.txt', bytes: Buffer.from('\uFEFFa bomb\r\n', 'utf16le') };
const DURATION = 0.8;
/** In the vowel of "bomb". */
const VOWEL = 0.4;

let studio: Awaited<ReturnType<typeof startStudio>>;
let tab: Awaited<ReturnType<typeof studio.open>>;
let page: typeof tab.page;

beforeAll(async () => {
  studio = await startStudio(['timeline.html'], { args: ['--disable-gpu'] });
});
afterAll(() => studio?.close());
beforeEach(async () => {
  tab = await studio.open();
  page = tab.page;
});
afterEach(async () => {
  await tab.close();
  expect(tab.errors).toEqual([]);
});

const soon = (read) => expect.poll(read, { timeout: 60_000 });
const button = (name) => page.getByRole('button', { name, exact: true });
const cue = () => page.textContent('#cue');
const face = () => page.locator('#face').evaluate((canvas) => canvas.toDataURL());
const position = async () => Number(await page.getByLabel('Position').inputValue());
const timesOfCue = async () => [await page.inputValue('#cue-start'), await page.inputValue('#cue-end')].map(Number);
const lastAlert = () => page.getByRole('alert').last().textContent();

async function open(...files) {
  await dropFiles(page, files);
  await soon(() => page.textContent('#status')).toMatch(/words/);
}

async function download(press = () => button('Download').click()) {
  const [file] = await Promise.all([page.waitForEvent('download'), press()]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

/** The place on screen of a moment in the row of cues. */
async function cueRowAt(time) {
  const { x, y, width, height } = await page.locator('#scope canvas').boundingBox();
  return [x + (width * time) / DURATION, y + height - 20];
}

async function editVowel() {
  await page.mouse.click(...(await cueRowAt(VOWEL)));
  await button('U too').click();
}

describe('the timeline', () => {
  it('shows the words of a drop, and exports a cue that was fixed by hand', async () => {
    await open(bomb, transcript);
    await page.mouse.click(...(await cueRowAt(VOWEL)));
    expect(await position()).toBeCloseTo(VOWEL, 2);
    expect(await page.textContent('#caption')).toBe('bomb');
    const [baked, bakedFace, [start, end]] = [await cue(), await face(), await timesOfCue()];

    await button('U too').click();
    expect(await cue()).toMatch(/^U, .*set by hand/);
    expect(await face()).not.toBe(bakedFace);
    await button('Undo').click();
    expect(await cue()).toBe(baked);
    await button('Redo').click();

    const saved = await download();
    expect(saved.name).toBe('bomb.lipstream.json');
    expect(readTrack(saved.bytes)).toMatchObject({ audio: 'bomb.wav', edits: [{ start, end, viseme: 'U' }] });
    await page.getByLabel('Format').selectOption('rhubarb-tsv');
    expect((await download()).bytes.toString()).toContain(`${start.toFixed(2)}\tF\n`);
  });

  it('retimes a cue by dragging its edge or typing, and splits it', async () => {
    await open(bomb, transcript);
    await editVowel();
    const [start, end] = await timesOfCue();
    await page.mouse.move(...(await cueRowAt(start + 0.002)));
    await page.mouse.down();
    await page.mouse.move(...(await cueRowAt(start - 0.03)), { steps: 3 });
    await page.mouse.up();
    expect((await timesOfCue())[0]).toBeCloseTo(start - 0.03, 2);

    await page.locator('#cue-end').fill((end + 0.02).toFixed(3));
    await page.keyboard.press('Enter');
    await button('Split').click();
    await button('E bed').click();
    const { edits } = readTrack((await download()).bytes);
    expect(edits.map(({ viseme }) => viseme)).toEqual(['U', 'E']);
    expect(edits[1].end).toBeCloseTo(end + 0.02, 3);
  });

  it('is worked by keyboard alone', async () => {
    const { keyboard } = page;
    const tabTo = async (control) => {
      for (let presses = 0; presses < 60; presses++) {
        await keyboard.press('Tab');
        if (await control.evaluate((node) => node === document.activeElement)) return;
      }
      throw new Error(`Tab never reaches ${control}.`);
    };
    await tabTo(button('A bomb'));
    await keyboard.press('Enter');
    await soon(() => page.textContent('#status')).toMatch(/7 words/);
    await tabTo(page.getByLabel('Position'));
    await keyboard.press('Space');
    await soon(position).toBeGreaterThan(0);
    await keyboard.press('ArrowLeft');
    await keyboard.press('Home');
    await keyboard.press('ArrowRight');
    expect(await position()).toBeCloseTo(1 / 60, 4);

    await keyboard.press('.');
    await tabTo(button('FF f v'));
    await keyboard.press('Space');
    expect(await cue()).toMatch(/^FF, cue 2 .*set by hand/);
    await keyboard.press('Delete');
    expect(await cue()).not.toMatch(/set by hand/);
    await keyboard.press('Control+z');
    await tabTo(button('Download'));
    expect(readTrack((await download(() => keyboard.press('Enter'))).bytes).edits).toMatchObject([{ viseme: 'FF' }]);
  });

  it('keeps edits through a new transcript, and goes on from a downloaded track', async () => {
    await open(bomb);
    await editVowel();
    await page.getByRole('textbox', { name: 'Transcript' }).fill('a bomb');
    await button('Bake with this text').click();
    await soon(() => page.textContent('#status')).toMatch(/2 words/);
    await page.getByRole('textbox', { name: 'Transcript' }).fill('ach so, ja gut');
    await page.getByLabel('Language: English').uncheck();
    await button('Bake with this text').click();
    await soon(() => page.textContent('#status')).toMatch(/4 words/);
    const saved = await download();

    page = await page.context().newPage();
    await page.goto(`${studio.url}/timeline.html`);
    await dropFiles(page, [saved]);
    await page.getByText('Now add the recording').waitFor();
    await open(bomb);
    await page.mouse.click(...(await cueRowAt(VOWEL)));
    expect(await cue()).toMatch(/^U, .*set by hand/);
    expect((await download()).bytes).toEqual(saved.bytes);
    expect(await page.inputValue('#transcript')).toBe('ach so, ja gut');
  });

  it('plays on Space after a click on a button, and keeps a typed time on a click elsewhere', async () => {
    await open(bomb, transcript);
    await editVowel();
    const [, end] = await timesOfCue();
    await page.locator('#cue-end').fill((end + 0.02).toFixed(3));
    await page.mouse.click(...(await cueRowAt(0.02)));
    await button('E bed').click();
    await button('Undo').click();
    const before = await position();
    await page.keyboard.press('Space');
    await soon(position).toBeGreaterThan(before);
    expect(readTrack((await download()).bytes).edits).toMatchObject([{ viseme: 'U', end: expect.closeTo(end + 0.02) }]);
  });

  it('has the work after a reload and after a wrong drop, and warns until the edits are in a file', async () => {
    const asked = [];
    page.on('dialog', (dialog) => asked.push(dialog.message()) && dialog.accept());
    await open(bomb, transcript);
    await editVowel();
    await page.fill('#transcript', 'a balm');
    await page.getByLabel('Format').selectOption('vtt');
    await download();
    await page.reload();
    await soon(() => page.textContent('#status')).toMatch(/2 words/);
    expect(await page.inputValue('#transcript')).toBe('a balm');

    await dropFiles(page, [{ name: 'next.tsv', bytes: '0.00\tX\n0.10\tD\n0.20\tX\n' }]);
    await soon(lastAlert).toContain('The track lasts 0.20 s, and “bomb.wav” 0.80 s');
    expect(asked.at(-1)).toMatch(/not downloaded.*another track/);
    await page.getByRole('heading', { name: 'Earlier work' }).waitFor();
    await page.reload();
    await soon(() => page.textContent('#status')).toMatch(/0.20 s/);
    expect(await accessibilityProblems(page)).toEqual([]);
    await page.getByRole('listitem').filter({ hasText: '1 edit' }).getByText('bomb.wav').click();
    await soon(() => page.textContent('#status')).toMatch(/2 words/);
    await page.mouse.click(...(await cueRowAt(VOWEL)));
    expect(await cue()).toMatch(/^U, .*set by hand/);
  });

  it('keeps the work of two tabs that edit one draft, and of a tab whose draft the other deletes', async () => {
    const reloadAt = async (tab) => {
      page = tab;
      await page.reload();
      await soon(() => page.textContent('#status')).toMatch(/2 words/);
      await page.mouse.click(...(await cueRowAt(VOWEL)));
    };
    const first = page;
    await open(bomb, transcript);
    const second = await page.context().newPage();
    for (const tab of [first, second]) tab.on('dialog', (dialog) => dialog.accept());
    await second.goto(`${studio.url}/timeline.html`);
    await second.getByRole('button', { name: 'bomb.wav', exact: true }).click();
    await soon(() => second.textContent('#status')).toMatch(/2 words/);

    await editVowel();
    page = second;
    await page.mouse.click(...(await cueRowAt(VOWEL)));
    await button('E bed').click();
    await soon(lastAlert).toMatch(/Both versions are kept/);
    await reloadAt(second);
    expect(await cue()).toMatch(/^E, .*set by hand/);
    await reloadAt(first);
    expect(await cue()).toMatch(/^U, .*set by hand/);

    await second.getByRole('button', { name: 'Delete bomb.wav' }).click();
    await second.locator('#earlier').waitFor({ state: 'hidden' });
    await button('FF f v').click();
    await reloadAt(second);
    await second.locator('#earlier').waitFor();
    await reloadAt(first);
    expect(await cue()).toMatch(/^FF, .*set by hand/);
  });

  it('adds words to a cue file and leaves its cues alone', async () => {
    const cues = { name: 'bomb.tsv', bytes: '0.00\tX\n0.30\tG\n0.50\tF\n0.80\tX\n' };
    await open(bomb, cues, transcript);
    expect([await page.textContent('#status'), await page.inputValue('#transcript')]).toEqual([
      '0.80 s, 2 words',
      'a bomb',
    ]);
    await page.fill('#transcript', 'bomb');
    await button('Bake with this text').click();
    await soon(() => page.textContent('#status')).toMatch(/1 words/);
    await page.getByLabel('Format').selectOption('rhubarb-tsv');
    expect((await download(() => button('Download').press('Enter'))).bytes.toString()).toBe(cues.bytes);
  });

  it('downloads every format, from audio that is not a WAV', async () => {
    await button('A bomb').click();
    await soon(() => page.textContent('#status')).toMatch(/7 words/);
    for (const [format, { suffix, readable }] of Object.entries(FORMATS)) {
      await page.getByLabel('Format').selectOption(format);
      const { name, bytes } = await download(() => button('Download').press('Enter'));
      expect(name).toBe(`A bomb${suffix}`);
      expect(bytes.length).toBeGreaterThan(50);
      if (readable && format !== 'words') {
        expect(toCues(readTrack(bytes, { name })).map(({ shape }) => shape)).toContain('PP');
      }
      // Chromium drops downloads that come faster than ten a second.
      await page.waitForTimeout(120);
    }
    await page.getByLabel('Format').selectOption('csv');
    await page.getByLabel('Rig').selectOption('vrm');
    await page.getByLabel('Frames a second').fill('10');
    const rows = (await download(() => button('Download').press('Enter'))).bytes.toString().split('\n');
    expect([rows[0], Number.parseFloat(rows[2])]).toEqual(['time,aa,ih,ou,ee,oh', 0.1]);
  });

  it('says what is wrong with a file, and loses no edit', async () => {
    await open(bomb);
    await editVowel();
    const edited = await cue();
    const asked = [];
    page.on('dialog', (dialog) => (asked.push(dialog.message()) === 1 ? dialog.dismiss() : dialog.accept()));
    await dropFiles(page, [{ ...bomb, name: 'other.wav' }]);
    await soon(() => asked[0]).toMatch(/not downloaded/);

    const long = encodeWav({ channels: [new Float32Array(8000 * 601)], sampleRate: 8000 });
    for (const [name, bytes, cause] of [
      ['photo.png', Buffer.alloc(4000, 'PNG'), /is not a picture/],
      ['memo.m4a', Buffer.alloc(4000, 'M4A'), /cannot decode/],
      ['empty.wav', Buffer.alloc(0), /is empty/],
      ['cut.lipstream.json', Buffer.from('{"format": "lipstream.tr'), /line 1.*cut off/],
      ['long.wav', Buffer.from(long), /limit is 10/],
    ]) {
      await page.setInputFiles('#files', { name, mimeType: 'application/octet-stream', buffer: bytes });
      await soon(lastAlert).toContain(name);
      expect(await lastAlert()).toMatch(cause);
    }
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(Array(121).fill(new Blob([new Uint8Array(1e6)])), 'huge.wav'));
      dispatchEvent(new DragEvent('drop', { dataTransfer }));
    });
    await soon(lastAlert).toMatch(/huge.wav.*limit is 120 MB/);
    await page.getByLabel('Format').selectOption('vtt');
    await button('Download').press('Enter');
    await soon(lastAlert).toMatch(/Add a transcript/);
    expect([await page.textContent('#name'), await cue()]).toEqual(['bomb.wav', edited]);
  });

  it('keeps file names and captions as text', async () => {
    const markup = '<img src=x onerror=console.error(1)>';
    const marks = JSON.stringify({ time: 200, type: 'word', start: 0, end: 1, value: markup });
    await open({ ...bomb, name: `${markup}.wav` }, { name: 'bomb.marks', bytes: marks });
    await page.getByLabel('Position').fill('0.25');
    expect([await page.textContent('#name'), await page.textContent('#caption')]).toEqual([`${markup}.wav`, markup]);
    expect(await page.locator('main img').count()).toBe(0);
  });

  it('passes an accessibility check and fits a phone, in light and dark', async () => {
    expect(await accessibilityProblems(page)).toEqual([]);
    await open({ ...bomb, name: `${'long'.repeat(30)}.wav` }, transcript);
    await page.getByLabel('Format').selectOption('dat');
    expect(await accessibilityProblems(page)).toEqual([]);
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 360, height: 700 });
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
