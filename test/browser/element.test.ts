import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from 'vitest';
import { fromRoot } from '../../scripts/entries.js';
import { openPage } from '../support/browser.js';

const SPEECH = fromRoot('test/fixtures/speech.wav');

let site: Awaited<ReturnType<typeof openPage>>;
beforeAll(async () => {
  const files = { '/speech.wav': readFileSync(SPEECH), '/text.wav': 'This is not audio at all.' };
  site = await openPage('test/browser/pages/element.ts', { files, microphone: SPEECH });
});
beforeEach(() => site.reload());
afterEach(() => expect(site.errors.splice(0)).toEqual([]));
afterAll(() => site.close());

const run = (script) => site.page.evaluate(script);
const until = (script) => site.page.waitForFunction(script);
const write = (html) => site.page.evaluate((html) => document.body.insertAdjacentHTML('beforeend', html), html);

it('speaks for a media element that comes later in the page, and rests when it pauses', async () => {
  await write('<lip-stream for="voice"></lip-stream><audio id="voice" src="/speech.wav" autoplay loop></audio>');
  await until(() => mouthIsOpen());
  await run(() => voice.pause());
  await until(() => !mouthIsOpen());
});

it('plays and stops a clip with its button', async () => {
  await write('<lip-stream src="/speech.wav"></lip-stream>');
  await site.page.getByRole('button', { name: 'Play' }).click();
  await until(() => mouthIsOpen() && inside('button').textContent === 'Stop' && !inside('button').click());
  await until(() => !mouthIsOpen() && inside('button').textContent === 'Play');
  expect(await run(() => heard)).toEqual([]);
});

it('listens to the microphone', async () => {
  await write('<lip-stream microphone></lip-stream>');
  await until(() => mouthIsOpen());
  await run(() => element().removeAttribute('microphone'));
  await expect.poll(() => run(async () => (await element().ready).status), { timeout: 20_000 }).toBe('no-input');
});

it('keeps its voice when moved, drops it when removed, and starts again when put back', async () => {
  await write('<lip-stream src="/speech.wav" autoplay></lip-stream><div></div>');
  const result = await run(async () => {
    const face = element();
    const first = await face.ready;
    document.querySelector('div').append(face);
    await new Promise(requestAnimationFrame);
    const kept = first === (await face.ready) && first.status !== 'disposed';
    face.remove();
    await new Promise(requestAnimationFrame);
    document.body.append(face);
    const abandoned = face.ready;
    face.remove();
    await new Promise(requestAnimationFrame);
    document.body.append(face);
    await face.ready;
    return [kept, first.status, (await abandoned).status];
  });
  expect(result).toEqual([true, 'disposed', 'disposed']);
  await until(() => mouthIsOpen());
});

it('follows its colours, emotion, label and size', async () => {
  await write('<lip-stream hair="red" emotion="surprised" label="Mia" style="width: 300px"></lip-stream>');
  await until(() => painted(255, 0, 0) > 1000 && mouthIsOpen() && inside('face').height === 300);
  expect(await site.page.getByRole('img', { name: 'Mia' }).count()).toBe(1);
  await run(() => ['hair', 'emotion'].map((name) => element().removeAttribute(name)));
  await until(() => painted(255, 0, 0) === 0 && !mouthIsOpen());
});

it('passes its state to its face', async () => {
  await write('<lip-stream state="thinking"></lip-stream>');
  expect(await run(() => element().face.state)).toBe('thinking');
  await run(() => element().removeAttribute('state'));
  expect(await run(() => element().face.state)).toBe('idle');
});

it('shows a mistake as text and as an event, until it is put right', async () => {
  await write('<lip-stream for="<b>nobody</b>" emotion="joy" src="/text.wav" autoplay></lip-stream>');
  await until(() => heard.length === 3);
  expect(await run(() => heard.sort())).toEqual(['invalid-audio', 'invalid-option', 'invalid-source']);
  expect(await site.page.getByRole('alert').textContent()).toContain('for="<b>nobody</b>" must be the id');
  await run(() => ['for', 'emotion', 'src'].map((name) => element().removeAttribute(name)));
  await until(() => inside('error').hidden);
});
