// Piper's own library is Python, so the real one serves the line.
import { speakPiper } from 'lipstream/tts';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { pipecatPython, startServer } from '../support/servers.js';
import { recordingLips } from '../unit/tts/mocks.js';

let piper;
beforeAll(async () => {
  piper = await startServer(await pipecatPython('piper-tts[alignment]'), ['-B', 'test/sdks/services/piper_server.py']);
}, 900_000);
afterAll(() => piper?.stop());

const say = (text, options?) =>
  speakPiper(recordingLips(), fetch(`${piper.url}/say?${new URLSearchParams({ text })}`), options);

test('two sentences play as one line, whose shapes come in order and last as long as its sound', async () => {
  const line = say('Bob. Fife.');
  expect(await line.done).toMatchObject({ reason: 'finished' });
  const steps = Math.floor(line.samples.length / (line.sampleRate / 100));
  const shapes = Array.from({ length: steps }, (_, i) => line.visemeAt(i / 100));
  const lipShapes = shapes.filter((shape, i) => ['PP', 'FF'].includes(shape) && shape !== shapes[i - 1]);
  expect(lipShapes).toEqual(['PP', 'PP', 'FF', 'FF']);
  expect([shapes.at(-1), line.visemeAt(steps / 100 + 0.02)]).toEqual(['sil', undefined]);
});

test('a voice of another rate than the one stated fails its line, and names the cure', async () => {
  const { error } = await say('Bob.', { sampleRate: 16000 }).done;
  expect(error.message).toMatch(/Pass \{ sampleRate: 22050 \}/);
});
