import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { accessibilityProblems, dropFiles, startStudio } from '../support/studio.js';
import { expectOpenMouth, press, TALKING, textOf, visit } from './stage-helpers.js';

let studio: Awaited<ReturnType<typeof startStudio>>;
beforeAll(async () => {
  studio = await startStudio(['index.html'], TALKING);
});
afterAll(() => studio.close());

describe('the Stage', () => {
  it('follows a microphone after under 500 kB, uncompressed and all from its own site', async () => {
    const responses = [];
    const beforeLoad = (page) => page.on('response', (response) => responses.push(response));
    const page = await visit(studio, 'index.html', { beforeLoad });
    await press(page, 'Start microphone');
    await expectOpenMouth(page);
    const fetched = responses.filter((response) => !response.url().startsWith('blob:'));
    expect(fetched.filter((response) => !response.url().startsWith(studio.url))).toEqual([]);
    const bodies = await Promise.all(fetched.map(async (response) => (await fetch(response.url())).arrayBuffer()));
    const bytes = bodies.reduce((sum, body) => sum + body.byteLength, 0);
    expect(bytes).toBeGreaterThan(100_000);
    expect(bytes).toBeLessThan(500_000);
  });

  it('says so when its model does not load', async () => {
    const beforeLoad = (page) => page.route('**/model-*.bin', (route) => route.fulfill({ status: 503 }));
    const { page, close } = await studio.open('index.html', { beforeLoad });
    await page.getByText('its model did not load (HTTP 503). Reload the page.').first().waitFor();
    expect(await page.getByText('The mouth cannot start').count()).toBeGreaterThan(0);
    await close();
  });

  it.each([
    ['light', 1100],
    ['dark', 320],
  ])('passes the accessibility check and fits the screen, %s at %i px', async (colorScheme, width) => {
    const page = await visit(studio, 'index.html', { colorScheme, viewport: { width, height: 700 } });
    await page.getByLabel('Voice', { exact: true }).selectOption('server');
    await page.locator('details').evaluateAll((all) => all.map((details) => details.setAttribute('open', '')));
    await dropFiles(page, [{ name: `${'long'.repeat(50)}.zip`, bytes: 'PK' }]);
    await page.locator('.notice').waitFor();
    await page.evaluate(() => scrollTo(0, 0));
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  });

  it('works by keyboard, with hotkeys that leave typing alone', async () => {
    const page = await visit(studio, 'index.html');
    const mood = () => textOf(page, '#emotions [aria-pressed=true]');
    await page.keyboard.press('4');
    await mood().toContain('Surprised');
    await expectOpenMouth(page);
    await page.getByLabel('Text to say').press('1');
    await mood().toContain('Surprised');

    await page.locator('details').evaluateAll((all) => all.map((details) => details.setAttribute('open', '')));
    await page.evaluate(() => {
      const controls = document.querySelectorAll('a, button, input, select, textarea, summary');
      // Arrow keys, not Tab, move within a group of radio buttons.
      const stops = [...controls].filter((one) => one.checkVisibility() && !one.matches('[type=radio]:not(:checked)'));
      window.unreached = new Set(stops);
      addEventListener('focusin', ({ target }) => unreached.delete(target));
      stops[0].focus();
    });
    for (let left = await page.evaluate(() => unreached.size); left > 0; left--) await page.keyboard.press('Tab');
    expect(await page.evaluate(() => [...unreached].map(({ outerHTML }) => outerHTML))).toEqual([]);
    await page.getByRole('button', { name: 'Start microphone' }).press('Enter');
    await textOf(page, '#status').toContain('Listening');
  });
});
