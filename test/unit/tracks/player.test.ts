import fc from 'fast-check';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { serve } from '../../../scripts/serve.js';
import { createRig } from '../../../src/rigs/index.js';
import { addEdit, createPlayer, loadPlayer, readTrack } from '../../../src/tracks/index.js';
import { framesOf, SEEDED, SENTENCE, sentence, strongest, text, weight } from './support.js';

const CUES = '0 X\n120 A\n260 D\n';
const shown = (player, ...times) => times.map((time) => strongest(player.sample(time))).join(' ');

afterEach(() => vi.restoreAllMocks());

test('plays the frames that were baked', () => {
  const player = createPlayer(sentence);
  framesOf(SENTENCE).forEach((frame, i) => {
    const pose = player.sample(i / 100);
    expect(Math.max(...frame.visemes.map((value, v) => Math.abs(value - pose.visemes[v])))).toBeLessThan(0.03);
    expect(Math.abs(pose.level - frame.level)).toBeLessThan(0.06);
    expect(pose.speaking).toBe(frame.speaking);
  });
});

test('a pose depends only on its time, whatever seeks came before', () => {
  const tracks = [addEdit(sentence, { start: 1, end: 1.2, viseme: 'O' }), readTrack(text(sentence, 'cues'))];
  const times = fc.array(fc.integer({ min: -200, max: 3500 }), { minLength: 20, maxLength: 30 });
  fc.assert(
    fc.property(fc.constantFrom(...tracks), times, (track, jumps) => {
      const player = createPlayer(track);
      for (const time of jumps) {
        const pose = player.sample(time / 1000);
        expect(pose).toEqual(createPlayer(track).sample(time / 1000));
        expect(pose.visemes.reduce((sum, value) => sum + value)).toBeCloseTo(1, 5);
      }
    }),
    SEEDED,
  );
});

test('gives one reused pose, with its word, that a rig can take', () => {
  let now = 0.7;
  const player = createPlayer(sentence, { clock: () => now });
  const pose = player.sample();
  expect(pose.word.text).toBe('my');
  expect(createRig('jaw').apply(pose)[0]).toBeCloseTo(pose.mouth[1], 5);
  expect(pose.mouth[1]).toBeGreaterThan(0.6);
  now = 1.5;
  player.track = addEdit(sentence, { start: 1.4, end: 1.6, viseme: 'PP' });
  expect(player.sample()).toBe(pose);
  expect([strongest(pose), pose.word]).toEqual(['PP', undefined]);
});

test('rests outside the line, and on a clock that gives no number', () => {
  const player = createPlayer(readTrack('0 D'));
  for (const time of [-1, 99, Number.NaN, Infinity]) {
    expect(player.sample(time)).toMatchObject({ level: 0, speaking: false });
    expect(weight(player.sample(time), 'sil')).toBe(1);
  }
  expect(shown(player, 0)).toBe('aa');
});

test('cues fade into each other and each is shown whole', () => {
  const player = createPlayer(readTrack('0 X\n100 A\n110 D\n300 F\n500 X'));
  expect(weight(player.sample(0.105), 'PP')).toBe(1);
  expect(weight(player.sample(0.3), 'aa')).toBeCloseTo(0.5);
  expect(player.sample(0.2)).toMatchObject({ speaking: true, level: 0.8 });
});

test("the audio's duration ends the last cue, even when it is known late", () => {
  const audio = { currentTime: 1.5, duration: Number.NaN };
  const player = createPlayer(readTrack(CUES), { clock: audio });
  audio.duration = 2;
  expect(strongest(player.sample())).toBe('aa');
  expect(shown(player, 1.95, 2)).toBe('aa sil');
  expect(shown(createPlayer(readTrack(CUES), { duration: 0.2 }), 0.15, 0.3)).toBe('PP sil');
  expect(shown(createPlayer(readTrack(CUES, { duration: 2 })), 1.9, 2)).toBe('aa sil');
});

test('a cue that the file ends is not stretched over longer audio', () => {
  expect(shown(createPlayer(readTrack(`${CUES}400 X`), { duration: 2 }), 0.3, 1)).toBe('aa sil');
});

test('loops with the length of the audio', () => {
  const player = createPlayer(readTrack(`${CUES}400 X`), { duration: 1, loop: true });
  expect(shown(player, 0.2, 0.7, 1.2, 7.3)).toBe('PP sil PP aa');
});

test('eases to rest while the audio is paused, unless given the time', () => {
  const now = vi.spyOn(performance, 'now').mockReturnValue(1000);
  const audio = { currentTime: 0.5, duration: 1, paused: false };
  const player = createPlayer(readTrack(CUES), { clock: audio });
  expect(weight(player.sample(), 'aa')).toBe(1);
  audio.paused = true;
  now.mockReturnValue(1075);
  expect(weight(player.sample(), 'aa')).toBeCloseTo(0.5);
  now.mockReturnValue(1200);
  expect(weight(player.sample(), 'sil')).toBe(1);
  expect(weight(player.sample(audio.currentTime), 'aa')).toBe(1);
});

test('says what is wrong with a call', () => {
  expect(() => createPlayer(JSON.parse(text(sentence, 'json')))).toThrow(/readTrack/);
  expect(() => createPlayer(sentence, { clock: 5 })).toThrow(/clock must be/);
  expect(() => createPlayer(sentence).sample()).toThrow(/no clock/);
});

describe('loading', () => {
  let server: Awaited<ReturnType<typeof serve>>;
  beforeAll(async () => {
    server = await serve({ '/line.cues': CUES, '/broken.cues': '0 X\n120 Q\n' });
  });
  afterAll(() => server.close());

  test('plays a cue file', async () => {
    const player = await loadPlayer(`${server.url}/line.cues?v=2`, { duration: 1, fallback: 'talk' });
    expect([player.error, shown(player, 0.2, 0.9)]).toEqual([undefined, 'PP aa']);
  });

  test.each([
    ['missing.cues', 'fetch-failed', /missing.cues: the server answered 404/],
    ['broken.cues', 'invalid-file', /broken.cues, line 2: unknown shape/],
  ])('reports %s, and can talk in its place', async (name, code, message) => {
    const url = `${server.url}/${name}`;
    await expect(loadPlayer(url)).rejects.toThrow(message);

    const onError = vi.fn();
    const player = await loadPlayer(url, { fallback: 'talk', duration: 10, onError });
    expect(player.error.code).toBe(code);
    expect(onError.mock.calls).toEqual([[player.error]]);
    const lastSecond = Array.from({ length: 20 }, (_, i) => strongest(player.sample(9 + i / 20)));
    expect(new Set(lastSecond).size).toBeGreaterThan(4);
    expect(shown(player, 10)).toBe('sil');
    expect(shown(await loadPlayer(url, { fallback: 'rest' }), 0.2)).toBe('sil');
  });

  test('an abort is not a failure to cover up', async () => {
    const loading = loadPlayer(`${server.url}/line.cues`, { fallback: 'talk', signal: AbortSignal.abort() });
    await expect(loading).rejects.toMatchObject({ name: 'AbortError' });
  });
});
