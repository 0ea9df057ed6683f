import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { accessibilityProblems, dropFiles, startStudio } from '../support/studio.js';

const fixture = (name) => ({ name, bytes: readFileSync(new URL(`../fixtures/${name}`, import.meta.url)) });
const FACES = ['listening', 'head-audio', 'wawa', 'loudness', 'speaking', 'crisp', 'classic'];

let studio: Awaited<ReturnType<typeof startStudio>>;
let tab: Awaited<ReturnType<typeof studio.open>>;
let page: typeof tab.page;

beforeAll(async () => {
  studio = await startStudio(['compare.html'], { autoplay: false, args: ['--disable-gpu'] });
});
afterAll(() => studio?.close());
afterEach(async () => {
  await tab.close();
  expect(tab.errors).toEqual([]);
});

const soon = (read) => expect.poll(read, { timeout: 60_000 });
const button = (name) => page.getByRole('button', { name, exact: true });
const status = () => page.textContent('#status');
const position = async () => Number(await page.getByLabel('Position').inputValue());

async function open(options = {}) {
  tab = await studio.open('compare.html', { viewport: { width: 800, height: 600 }, ...options });
  page = tab.page;
  await soon(status).toMatch(/Press Run/);
}

/** Drags through the clip, and gives the shapes that each face names at every 50 ms. */
function shapesShown() {
  return page.evaluate((faces) => {
    const slider = document.querySelector('.position');
    const shown = Object.fromEntries(faces.map((id) => [id, []]));
    for (let step = 0; step / 20 < slider.max; step++) {
      slider.value = step / 20;
      slider.dispatchEvent(new Event('input'));
      for (const id of faces) shown[id].push(document.querySelector(`#${id} .shape`).textContent);
    }
    return shown;
  }, FACES);
}

const moved = (shown) => FACES.filter((id) => shown[id].some((shape) => shape !== 'sil'));

describe('the comparison', () => {
  it('runs to the end after a double click on Run, and after a stop that comes at once', async () => {
    await open();
    await button('Run').dblclick();
    await soon(status).toMatch(/Recorded at/);
    const { x, y } = await button('Run').boundingBox();
    for (let clicks = 0; clicks < 6; clicks++) await page.mouse.click(x + 10, y + 10);
    await soon(status).toMatch(/Stopped/);
    await button('Run').click();
    await soon(status).toMatch(/Recorded at/);
  });

  it('loads the peers on demand, and drives every face with one voice', async () => {
    const requests = [];
    const peersLoaded = () => ['wawa', 'headworklet', 'model-en'].filter((name) => requests.join().includes(name));
    await open({ beforeLoad: (fresh) => fresh.on('request', (request) => requests.push(request.url())) });
    expect(await page.textContent('#voice')).toBe('A bomb');
    expect(moved(await shapesShown())).toEqual(['speaking', 'crisp', 'classic']);
    expect(peersLoaded()).toEqual([]);

    await button('Welcome').click();
    await soon(status).toMatch(/Recorded at \d+ frames/);
    const shown = await shapesShown();
    expect(moved(shown)).toEqual(FACES);
    expect(new Set(shown.loudness)).toEqual(new Set(['sil', 'aa']));
    expect(peersLoaded()).toEqual(expect.arrayContaining(['wawa', 'model-en']));
    expect(requests.filter((url) => !url.includes(studio.url))).toEqual([]);

    await page.getByLabel('Replay both peers').check();
    const delayed = await shapesShown();
    expect(delayed.listening).toEqual(shown.listening);
    for (const id of ['head-audio', 'wawa']) expect(delayed[id].slice(0, -2)).toEqual(shown[id].slice(2));
  });

  it('is run, stopped, stepped and slowed by keyboard', async () => {
    await open({
      beforeLoad: (fresh) =>
        fresh.addInitScript(() => {
          const { play } = HTMLMediaElement.prototype;
          HTMLMediaElement.prototype.play = function () {
            window.lastPlayed = this;
            return play.call(this);
          };
        }),
    });
    await button('Welcome').press('Enter');
    await button('Stop').focus();
    await page.keyboard.press('Enter');
    await soon(status).toMatch(/Stopped early/);

    await page.keyboard.press('Enter');
    await button('Stop').waitFor();
    await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
    await soon(status).toMatch(/Stopped early/);

    await page.getByLabel('Position').press('Home');
    await page.keyboard.press('Shift+ArrowRight');
    await page.keyboard.press('ArrowLeft');
    expect(await position()).toBeCloseTo(29 / 60, 4);
    await button('Next frame').press('Space');
    expect(await position()).toBeCloseTo(0.5, 4);

    await page.getByLabel('Speed').press('End');
    const startedAt = performance.now();
    await button('Play').press('Enter');
    await soon(position).toBeGreaterThan(0.6);
    await button('Pause').press('Enter');
    expect(await page.evaluate(() => [lastPlayed.playbackRate, lastPlayed.paused])).toEqual([0.125, true]);
    expect((await position()) - 0.5).toBeLessThan((performance.now() - startedAt) / 4000);
  });

  it('shows the update rate and the classic tween on the last faces', async () => {
    await open();
    const lanes = () => page.locator('#scope canvas').evaluate((canvas) => canvas.toDataURL());
    const [before, lanesBefore] = [await shapesShown(), await lanes()];
    await page.getByLabel('Update rate').press('Home');
    expect(await page.textContent('#interval')).toBe('100 ms');
    await soon(async () => (await shapesShown()).speaking).not.toEqual(before.speaking);
    const slow = await shapesShown();
    expect(await lanes()).not.toBe(lanesBefore);

    await page.getByLabel('Classic tween').selectOption('Always 150 ms');
    const trailing = await shapesShown();
    expect(trailing.classic).not.toEqual(slow.classic);
    expect(trailing.speaking).toEqual(slow.speaking);
  });

  it('names a wrong file as text, and then runs a dropped voice', async () => {
    await open();
    const markup = '<img src=x onerror=console.error(1)>';
    await dropFiles(page, [{ name: `${markup}.pdf`, bytes: Buffer.alloc(3000, '%PDF') }]);
    expect(await page.getByRole('alert').textContent()).toContain(`“${markup}.pdf” could not be opened as audio`);
    expect(await page.textContent('#voice')).toBe('A bomb');

    await button('Dismiss').click();
    await dropFiles(page, [{ ...fixture('a-bomb.wav'), name: `${markup}.wav` }]);
    await soon(status).toMatch(/Recorded at/);
    expect(await page.textContent('#voice')).toBe(`${markup}.wav`);
    expect(await page.locator('main img').count()).toBe(0);
  });

  it('runs the other faces when a peer cannot be loaded', async () => {
    const broken = { contentType: 'text/javascript', body: 'throw new Error("Damaged.")' };
    await open({ beforeLoad: (fresh) => fresh.route(/wawa/, (route) => route.fulfill(broken)) });
    await button('Welcome').click();
    await soon(status).toMatch(/Recorded at/);
    expect(await page.getByRole('alert').textContent()).toMatch(/wawa-lipsync could not start/);
    expect(moved(await shapesShown())).toEqual(FACES.filter((id) => id !== 'wawa'));
  });

  it('records without drawing on a machine that cannot do both', async () => {
    await open();
    await page.evaluate(() => {
      const { clearRect } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.clearRect = function (...area) {
        for (const until = performance.now() + 50; performance.now() < until; );
        clearRect.apply(this, area);
      };
    });
    await button('Run').click();
    await page.getByText('This machine is busy').waitFor();
    await soon(status).toMatch(/Recorded at/);
  });

  it('passes an accessibility check and fits a phone, in light and dark', async () => {
    await open({ viewport: { width: 1200, height: 800 } });
    expect(await accessibilityProblems(page)).toEqual([]);
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 360, height: 700 });
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
