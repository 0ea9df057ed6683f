import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { VISEMES } from '../../../src/core/visemes.js';
import {
  concat,
  convert,
  distance,
  leader,
  mean,
  meanDistance,
  parted,
  phonesOf,
  render,
  samplesOf,
  seeded,
  silence,
  weight,
} from '../../support/speech.js';

const speech = samplesOf('speech');
const bomb = samplesOf('a-bomb');
const listened = render(speech);
const during = (rows, { start, end }, lag) =>
  rows.slice(Math.round(start * 100) + lag - 2, Math.round(end * 100) + lag + 2);

describe.each([
  ['listening', true, 4],
  ['speaking', false, -1],
])('%s', (_, live, lag) => {
  test('the lips shut on the B and the M of "a bomb", open between them, and rest after', () => {
    const rows = render(concat(bomb, silence(0.3)), { live });
    const [b, a, m] = phonesOf('a-bomb')
      .slice(2, 5)
      .map((phone) => during(rows, phone, lag));
    expect(Math.max(...b.map((row) => weight(row, 'PP')))).toBeGreaterThanOrEqual(0.9);
    expect(Math.max(...a.map(parted))).toBeGreaterThan(0.8);
    expect(Math.max(...m.map((row) => weight(row, 'PP')))).toBeGreaterThanOrEqual(0.9);
    expect([rows[0][0], rows.at(-1)[0]]).toEqual([1, 1]);
  });

  test('a sentence with no text or times reaches every viseme', () => {
    expect(new Set(render(speech, { live }).map(leader))).toEqual(new Set(VISEMES));
  });

  test.each([16000, 22050, 48000])('at %i Hz, the curve is the same for any block size', (sampleRate) => {
    const samples = convert(bomb, 16000, sampleRate);
    const random = seeded(sampleRate);
    const whole = render(samples, { live, sampleRate, block: () => samples.length });
    for (const block of [() => 1, () => 128, () => 1 + Math.floor(random() * 3000)])
      expect(render(samples, { live, sampleRate, block })).toEqual(whole);
  });

  test('the curve is the same at 30, 60 and 144 fps', () => {
    const sixths = (fps) => render(speech, { live, fps }).filter((_, i) => i % (fps / 6) === 0);
    for (const fps of [60, 144])
      expect(Math.max(...sixths(fps).map((row, i) => distance(row, sixths30[i])))).toBeLessThan(1e-5);
  });
  const sixths30 = render(speech, { live, fps: 30 }).filter((_, i) => i % 5 === 0);
});

test.each([100, 30, 15])('at %i Hz, cutting the audio short changes no earlier row', (updateRate) => {
  const samples = convert(bomb, 16000, 22050);
  const whole = render(samples, { sampleRate: 22050, updateRate });
  fc.assert(
    fc.property(fc.integer({ min: 0, max: samples.length }), (length) => {
      const rows = render(samples.subarray(0, length), { sampleRate: 22050, updateRate });
      expect(rows).toEqual(whole.slice(0, Math.floor(length / 220.5) + 1));
    }),
    { seed: 2, numRuns: 25 },
  );
});

test.each([
  ['on the right channel only', [silence(speech.length / 16000), speech], 16000],
  ['on two channels in opposite phase', [speech.map((x) => -x), speech], 16000],
  ['on one channel of six', [...Array(5).fill(silence(speech.length / 16000)), speech], 16000],
  ['on a DC offset', speech.map((x) => x + 0.3), 16000],
  ['25 dB quieter', speech.map((x) => x / 17.8), 16000],
  ['at 44.1 kHz', convert(speech, 16000, 44100), 44100],
])('speech %s moves the mouth alike', (_, samples, sampleRate) => {
  expect(meanDistance(render(samples, { sampleRate }), listened)).toBeLessThan(0.12);
});

test.each([Number.NaN, Number.POSITIVE_INFINITY, 1e30, 7.9, 1, 1e-40])(
  'after a burst of samples at ±%d, clean speech animates normally',
  (value) => {
    const random = seeded(3);
    const rows = render(
      concat(
        silence(1).map(() => (random() < 0.5 ? value : -value)),
        silence(0.3),
        speech,
      ),
    );
    expect(rows.flat().every(Number.isFinite)).toBe(true);
    expect(meanDistance(rows.slice(130), listened)).toBeLessThan(0.15);
  },
);

test('low, high and child voices give weights that sum to 1 at every extreme of the options', () => {
  const extreme = fc.constantFrom(0, 2);
  const options = fc.record({
    sampleRate: fc.constantFrom(11000, 16000, 21000, 27000),
    live: fc.boolean(),
    updateRate: fc.constantFrom(10, 100),
    intensity: extreme,
    smoothness: fc.constantFrom(0, 1),
    gains: fc.record({ lips: extreme, jaw: extreme, tongue: extreme }),
  });
  fc.assert(
    fc.property(options, (settings) => {
      const rows = render(bomb, settings);
      expect(rows.every((row) => Math.min(...row) >= 0 && Math.abs(15 * mean(row) - 1) < 1e-5)).toBe(true);
    }),
    { seed: 3, numRuns: 60 },
  );
});

test('timed phonemes alone give a mouth that ends at rest', () => {
  const spans = ['PP', 'aa', 'U'].map((name, i) => ({
    viseme: VISEMES.indexOf(name),
    start: 0.2 + 0.2 * i,
    end: i < 2 ? 0.4 + 0.2 * i : Infinity,
  }));
  const rows = render(silence(0), { sampleRate: 0, live: false, spans });
  expect([0, 30, 50, 65].map((i) => leader(rows[i]))).toEqual(['sil', 'PP', 'aa', 'U']);
  expect(rows.at(-1)[0]).toBe(1);
});
