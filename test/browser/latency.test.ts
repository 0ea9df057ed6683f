import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { MEASURE_NAMES, MODES } from '../../demo/latency/measures.js';
import { accessibilityProblems, startStudio } from '../support/studio.js';

let studio;
beforeAll(async () => {
  studio = await startStudio(['latency.html'], { args: ['--use-fake-ui-for-media-stream'] });
});
afterAll(() => studio?.close());

const button = (page, name) => page.getByRole('button', { name, exact: true });
const finished = (page, id) =>
  page.waitForFunction((status) => /^(Done|Stopped)/.test(document.getElementById(status).textContent), id, {
    polling: 500,
    timeout: 100_000,
  });

async function save(page, press = () => button(page, 'Save as JSON').click()) {
  const [download] = await Promise.all([page.waitForEvent('download'), press()]);
  expect(download.suggestedFilename()).toBe('lipstream-latency.json');
  return JSON.parse(readFileSync(await download.path(), 'utf8'));
}

/** Stands in for the air: what goes to the speakers comes back, late and faint, as the microphone. */
const delayLine = (ms, gain) => (page) =>
  page.addInitScript(
    ([delayMs, level]) => {
      window.AudioContext = class extends AudioContext {
        #speakers = new GainNode(this);
        get destination() {
          this.#speakers.connect(super.destination);
          return this.#speakers;
        }
        createMediaStreamSource(stream) {
          window.opened = stream;
          const air = new DelayNode(this, { delayTime: delayMs / 1000 });
          return this.#speakers.connect(air).connect(new GainNode(this, { gain: level }));
        }
      };
    },
    [ms, gain],
  );

describe('the benchmark', () => {
  it('runs by keyboard, shows every stage, reads an injected delay and saves its results', async () => {
    const { page, errors, close } = await studio.open('latency.html', { beforeLoad: delayLine(120, 0.1) });
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(await button(page, 'Save as JSON').isDisabled()).toBe(true);

    await page.getByLabel('Length').focus();
    await page.keyboard.press('Tab');
    await page.keyboard.type('200');
    await page.keyboard.press('Enter');
    await finished(page, 'status');
    expect(await page.locator('#status').textContent()).toBe('Done, with 200 ms injected.');
    await page.keyboard.press('Tab');
    const { version, benchmark } = await save(page, () => page.keyboard.press('Enter'));

    expect(version).toBe(1);
    expect(benchmark.settings).toMatchObject({ passes: 1, injectedMs: 200, loadPage: false });
    for (const mode of MODES) {
      const { measures, offlineLagMs } = benchmark[mode];
      const region = page.getByRole('region', { name: mode });
      expect(await region.textContent()).toContain('Measured with 1 pass; 200 ms injected');
      expect((await region.textContent()).includes('“Wait on the page” is below zero')).toBe(measures.wait.min < 0);
      const expected = Object.keys(MEASURE_NAMES).filter((name) => mode === 'speaking' || name !== 'device');
      expect(Object.keys(measures)).toEqual(expected);
      expect(await region.getByRole('img').count()).toBe(expected.length);
      const shown = await region.getByRole('row', { name: 'Sound to pose' }).getByRole('cell').allTextContents();
      for (const [i, key] of ['p50', 'p95', 'p99'].entries()) {
        expect(Math.abs(Number(shown[i]) - measures.soundToPose[key])).toBeLessThan(0.1);
      }
      // A slow machine can only add to the delay, so there is no upper limit.
      expect(measures.soundToPose.p50).toBeGreaterThan(offlineLagMs + 200 - 20);
      expect(measures.soundToFrame.p50).toBeGreaterThanOrEqual(measures.soundToPose.p50);
      expect(measures.tween.p50).toBeCloseTo(10, 1);
    }
    expect(benchmark.listening.offlineLagMs).toBeGreaterThan(benchmark.speaking.offlineLagMs + 20);

    const device = page.getByRole('region', { name: 'Listening' }).getByRole('row', { name: /^Device/ });
    expect(await device.textContent()).toContain('Needs the loopback test');
    await button(page, 'Run loopback test').press('Space');
    await finished(page, 'loopback-status');
    expect(await device.getByRole('cell').count()).toBe(3);

    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      expect(await accessibilityProblems(page)).toEqual([]);
    }
    await page.setViewportSize({ width: 360, height: 700 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    expect(errors).toEqual([]);
    await close();
  }, 240_000);

  it('loads the page while it runs, and lets go of everything when stopped', async () => {
    const beforeLoad = (page) =>
      page.addInitScript(() => {
        window.AudioContext = class extends AudioContext {
          constructor() {
            super();
            window.context = this;
          }
        };
      });
    const { page, errors, close } = await studio.open('latency.html', { beforeLoad });
    /** The share of a second that goes in turns of the event loop of 29 ms or more. */
    const blocked = () =>
      page.evaluate(async () => {
        let total = 0;
        const start = performance.now();
        for (let last = start; last < start + 1000; ) {
          await new Promise((resolve) => setTimeout(resolve));
          const turn = performance.now() - last;
          if (turn >= 29) total += turn;
          last += turn;
        }
        return total / (performance.now() - start);
      });
    await page.getByLabel('Load the page').check();
    await button(page, 'Run benchmark').click();
    await page.getByText('Measuring listening').waitFor();
    expect(await button(page, 'Run loopback test').isDisabled()).toBe(true);
    expect(await blocked()).toBeGreaterThan(0.4);

    await button(page, 'Stop').click();
    await button(page, 'Run benchmark').waitFor();
    expect(await page.evaluate(() => window.context.state)).toBe('closed');
    await expect.poll(blocked, { timeout: 30_000 }).toBeLessThan(0.4);
    expect(await page.getByRole('alert').count()).toBe(0);
    expect(await button(page, 'Save as JSON').isDisabled()).toBe(true);
    expect(errors).toEqual([]);
    await close();
  });

  it('gives up with a message when the page is hidden', async () => {
    const { page, close } = await studio.open('latency.html');
    await button(page, 'Run benchmark').click();
    await page.evaluate(() => {
      Object.defineProperty(document, 'hidden', { value: true });
      document.dispatchEvent(new Event('visibilitychange'));
    });
    expect(await page.getByRole('alert').textContent()).toMatch(/hidden page.*in view/);
    await close();
  });
});

describe('the loopback test', () => {
  it('measures a simulated delay line, and closes the microphone', async () => {
    const { page, errors, close } = await studio.open('latency.html', { beforeLoad: delayLine(83, -0.05) });
    await button(page, 'Run loopback test').click();
    await finished(page, 'loopback-status');
    expect(await page.locator('#loopback .headline').textContent()).toMatch(/^83 ms/);
    const { loopback, benchmark } = await save(page);
    expect(loopback.roundTripMs.p50).toBeCloseTo(83, 0);
    expect(loopback.inputMs.p50).toBeCloseTo(83 - loopback.outputMs, 0);
    expect(benchmark).toBeUndefined();
    expect(await page.evaluate(() => window.opened.active)).toBe(false);
    expect(errors).toEqual([]);
    await close();
  });

  it('gives a message and no figure when the microphone hears something else', async () => {
    // Chromium's fake microphone beeps.
    const { page, errors, close } = await studio.open('latency.html');
    await button(page, 'Run loopback test').click();
    await finished(page, 'loopback-status');
    expect(await page.getByRole('alert').textContent()).toMatch(/did not hear the chirps/);
    expect(await button(page, 'Save as JSON').isDisabled()).toBe(true);
    expect(errors).toEqual([]);
    await close();
  });

  it('says that the microphone was denied, and the benchmark still starts', async () => {
    const denying = await startStudio(['latency.html'], { args: ['--use-fake-ui-for-media-stream=deny'] });
    try {
      const { page, errors } = await denying.open();
      await button(page, 'Run loopback test').click();
      expect(await page.getByRole('alert').textContent()).toMatch(/microphone was denied.*Allow it/);
      expect(await accessibilityProblems(page)).toEqual([]);
      await button(page, 'Run benchmark').click();
      await page.getByText('Measuring listening').waitFor();
      expect(errors).toEqual([]);
    } finally {
      await denying.close();
    }
  });
});
