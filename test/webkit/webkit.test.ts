import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { fixtureBytes } from '../support/speech.js';
import { openWebKit } from './webkit.js';

let browser;
beforeAll(async () => {
  const files = { '/speech.wav': fixtureBytes('speech.wav'), '/a-bomb.mp3': fixtureBytes('audio/a-bomb.mp3') };
  browser = await openWebKit('test/webkit/page.ts', files);
});
beforeEach(async () => {
  await browser.reload();
  await browser.click();
});
afterAll(() => browser?.close());

test('speaks PCM and then MP3, and the mouth moves for both', async () => {
  const [pcm, mp3] = await browser.run(async () => {
    const line = lips.speak({ sampleRate: 16000 });
    line.write((await loadPcm('/speech.wav')).subarray(0, 48_000));
    line.end();
    return [await shapesOf(line), await shapesOf(lips.play('/a-bomb.mp3'))];
  });
  expect([pcm.reason, pcm.playedMs, mp3.reason]).toEqual(['finished', 3000, 'finished']);
  expect(pcm.shapes).toBeGreaterThan(5);
  expect(mp3.shapes).toBeGreaterThan(1);
});

test.each(['node', 'stream', 'element'])('listens to a source (%s), and rests when it is gone', async (kind) => {
  const status = await browser.run(async (kind) => {
    const node = await talker(lips.context);
    const sources = {
      node: () => node,
      stream: () => node.connect(lips.context.createMediaStreamDestination()).stream,
      element: () => Object.assign(new Audio('/speech.wav'), { loop: true }),
    };
    const source = sources[kind]();
    lips.connect(source);
    await source.play?.();
    await opens(lips);
    const { status } = lips;
    lips.disconnect();
    await rests(lips);
    return status;
  }, kind);
  expect(status).toBe('active');
});

test('the element draws an open mouth for its clip', async () => {
  const problem = await browser.run(async () => {
    document.body.innerHTML = '<lip-stream src="/speech.wav" autoplay></lip-stream>';
    await until(mouthIsOpen, 30_000);
    return inside('error').textContent;
  });
  expect(problem).toBe('');
});

test('the mouth moves on a page so busy that every frame comes half a second late', async () => {
  const { reason, shapes } = await browser.run(async () => {
    const line = lips.speak({ sampleRate: 16000 });
    line.write((await loadPcm('/speech.wav')).subarray(0, 80_000));
    line.end();
    const timer = setInterval(() => block(170), 1);
    return shapesOf(line).finally(() => clearInterval(timer));
  });
  expect(reason).toBe('finished');
  expect(shapes).toBeGreaterThan(3);
});
