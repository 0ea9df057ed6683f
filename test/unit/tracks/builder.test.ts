import fc from 'fast-check';
import { expect, test } from 'vitest';
import { VISEMES } from '../../../src/core/visemes.js';
import { createTrackBuilder, readTrack, writeTrack } from '../../../src/tracks/index.js';
import { anyScript, build, framesOf, SEEDED, SENTENCE, sentence } from './support.js';

function valueAt({ times, values } = { times: [0], values: [0] }, time) {
  const next = times.findIndex((key) => key > time);
  if (next < 0) return values.at(-1);
  const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
  return values[next - 1] + share * (values[next] - values[next - 1]);
}

test('no frame is further from its curve than the tolerance', () => {
  fc.assert(
    fc.property(
      anyScript,
      fc.constantFrom(undefined, 0.001, 0.1),
      fc.double({ min: 0, max: 1, noNaN: true }),
      (script, tolerance, speed) => {
        const frames = framesOf(script);
        for (const [i, { visemes }] of frames.entries()) visemes[10] = 0.5 + 0.4 * Math.sin(i * speed);
        const { curves } = build(frames, { tolerance });
        const errors = VISEMES.map((name, v) =>
          Math.max(...frames.map((frame, i) => Math.abs(valueAt(curves[name], i / 100) - frame.visemes[v]))),
        );
        expect(Math.max(...errors)).toBeLessThanOrEqual((tolerance ?? 0.015) + 1e-6);
      },
    ),
    SEEDED,
  );
});

test('closures keep their full height at any tolerance', () => {
  const frames = framesOf(SENTENCE);
  const { curves } = build(frames, { tolerance: 0.5 });
  const sealed = frames.flatMap((frame, i) => (frame.visemes[1] >= 0.9 ? [i] : []));
  expect(sealed.length).toBeGreaterThan(10);
  for (const i of sealed) expect(valueAt(curves.PP, i / 100)).toBeGreaterThanOrEqual(0.9);
});

test('ten minutes of silence take two keys', () => {
  const [rest] = framesOf('sil:1');
  const track = build(Array(60_001).fill(rest));
  expect(track.curves).toEqual({ sil: { times: [0, 600], values: [1, 1] } });
  expect(track.speech).toEqual([]);
});

test('records when speech starts and stops', () => {
  expect(build(framesOf('sil:10 aa:20 sil:30 O:5 sil:5')).speech).toEqual([
    { start: 0.1, end: 0.3 },
    { start: 0.6, end: 0.65 },
  ]);
});

test('weights that are not numbers or out of range do not reach the file', () => {
  const visemes = [Number.NaN, 7, -1, ...Array(12).fill(0)];
  const track = build([{ visemes, level: Number.NaN, speaking: false }]);
  expect(readTrack(writeTrack(track, 'json')).curves).toEqual({ PP: { times: [0], values: [1] } });
});

test('our JSON takes under 2 kB per second', () => {
  expect(writeTrack(sentence, 'json').length / sentence.duration).toBeLessThan(2000);
});

test('refuses bad options and frames after the end', () => {
  expect(() => createTrackBuilder({ tolerance: -1 })).toThrow(/tolerance must be/);
  const builder = createTrackBuilder();
  builder.finish();
  expect(() => builder.push(framesOf('aa:1')[0])).toThrow(/finished/);
});
