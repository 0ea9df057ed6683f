import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { ISOLATING } from '../../scripts/serve.js';
import { openPage } from '../support/browser.js';
import { bestFit, fixtureBytes, fixturePath, render, samplesOf } from '../support/speech.js';

let site;

beforeAll(async () => {
  site = await openPage('test/browser/pages/engine.ts', {
    files: { '/speech.wav': fixtureBytes('speech.wav') },
    microphone: fixturePath('speech.wav'),
    headers: ISOLATING,
  });
});
beforeEach(() => site.reload());
afterEach(() => expect(site.errors.splice(0)).toEqual([]));
afterAll(() => site.close());

test.each([
  ['a microphone', true],
  ['a line', false],
])('on an isolated page, %s moves the mouth through shared memory', async (_, live) => {
  const { rows, events, rings } = await site.page.evaluate(async (listens) => {
    let rings = 0;
    window.SharedArrayBuffer = new Proxy(SharedArrayBuffer, {
      construct: (Real, args) => ++rings && new Real(...args),
    });
    const context = new AudioContext();
    const lips = await createLipSync({ context });
    const events = [];
    for (const name of ['speechstart', 'speechend']) lips.on(name, () => events.push(name));
    if (listens) await lips.useMicrophone();
    else await new Promise((started) => lips.play('/speech.wav').on('start', started));
    const start = context.currentTime;
    const rows = await watch(lips, () => context.currentTime > start + 6.6);
    return { rows: rows.map((row) => ({ ...row, time: row.audioTime - start })), events, rings };
  }, live);
  expect(rings).toBe(2);
  expect(bestFit(rows, render(samplesOf('speech'), { live }), -0.4, 0.4).error).toBeLessThan(0.2);
  expect([events[0], events.at(-1)]).toEqual(['speechstart', 'speechend']);
});
