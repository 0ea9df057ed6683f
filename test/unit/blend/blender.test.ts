import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LEVEL, MOMENT } from '../../../src/analysis/evidence.js';
import { Dominance } from '../../../src/blend/dominance.js';
import { Frame } from '../../../src/blend/frame.js';
import { Timeline } from '../../../src/blend/timeline.js';
import { shapeOf } from '../../../src/blend/tuning.js';
import { VISEMES } from '../../../src/core/visemes.js';
import { BOTH_MODES, framesOf, LISTENING, packetsOf, SPEAKING } from '../../support/packets.js';
import { distance, leader, parted, seeded, weight } from '../../support/speech.js';

const weightsOf = (...args) => framesOf(...args).map((frame) => [...frame.subarray(0, 15)]);

function reader(frames) {
  const timeline = new Timeline();
  for (const frame of frames) timeline.push(frame);
  return (time) => {
    timeline.time = time;
    timeline.read();
    return [...timeline.values.subarray(0, 15)];
  };
}

test.each(BOTH_MODES)(
  '%s, the running sums equal the dominance formula evaluated directly',
  (_, { visemes: tuning, known }) => {
    const random = seeded(5);
    const moments = Array.from({ length: 150 }, () =>
      Array.from({ length: MOMENT }, (_, i) => (i === LEVEL ? -20 : 0.002 + random() ** 4)),
    );
    const dominance = new Dominance();
    dominance.configure(tuning, 2);
    let now = 0;
    for (const packet of packetsOf(moments, known)) {
      dominance.step(packet);
      const sums = VISEMES.map((_, v) => {
        const { strength, leadInMs, leadOutMs } = shapeOf(tuning, v);
        const terms = moments.slice(0, now + known).map((moment, centre) => {
          const theta = 1 / (2 * (centre > now ? leadInMs : leadOutMs));
          return strength * moment[v] ** tuning.sharpness.power * Math.exp(-theta * Math.abs(now - centre) * 10);
        });
        return terms.reduce((a, b) => a + b);
      });
      const total = sums.reduce((a, b) => a + b);
      expect(
        distance(
          [...dominance.weights],
          sums.map((sum) => sum / total),
        ),
      ).toBeLessThan(1e-9);
      now++;
    }
  },
);

test.each(BOTH_MODES)('%s, a brief closure is drawn at 30 fps whatever the gains', (_, mode) => {
  const options = fc.record({
    intensity: fc.double({ min: 0, max: 2, noNaN: true }),
    gains: fc.record({ lips: fc.constantFrom(0, 0.3, 2), jaw: fc.constantFrom(0, 1, 2) }),
    smoothness: fc.constantFrom(0, 0.5, 1),
  });
  fc.assert(
    fc.property(
      options,
      fc.constantFrom('PP', 'FF'),
      fc.constantFrom('aa', 'O', 'U', 'SS'),
      fc.integer({ min: 0, max: 32 }),
      (settings, closure, around, phase) => {
        const at = reader(framesOf(`${around}:20 ${closure}:4 ${around}:30`, mode, settings));
        const drawn = Array.from({ length: 15 }, (_, i) => weight(at(phase / 1000 + i / 30), closure));
        expect(Math.max(...drawn)).toBeGreaterThanOrEqual(0.9);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test.each([10, 15, 30, 100])('at %i Hz, each tween lasts exactly one interval, and closures survive', (updateRate) => {
  for (let lead = 20; lead < 30; lead++) {
    const frames = framesOf(`aa:${lead} PP:4 O:30 FF:4 E:30`, LISTENING, { updateRate });
    const at = reader(frames);
    for (let k = 1; k < frames.length; k++) {
      expect(frames[k][Frame.time]).toBeCloseTo(k / updateRate, 9);
      for (const share of [0, 0.25, 0.999]) {
        const expected = VISEMES.map((_, v) => frames[k - 1][v] + share * (frames[k][v] - frames[k - 1][v]));
        expect(distance(at((k + share) / updateRate), expected)).toBeLessThan(1e-6);
      }
    }
    for (const closure of ['PP', 'FF'])
      expect(Math.max(...frames.map((frame) => weight(frame, closure)))).toBeGreaterThanOrEqual(0.9);
  }
});

test.each(BOTH_MODES)(
  '%s, a short gap keeps the mouth up, and the end of speech eases shut in about 0.3 s',
  (_, mode) => {
    const rows = weightsOf('aa:20 sil:26 aa:20 sil:60', mode);
    expect(Math.min(...rows.slice(10, 60).map(parted))).toBeGreaterThan(0.2);
    expect(rows.findLastIndex((row) => parted(row) > 0.1) - 66).toBeGreaterThanOrEqual(24);
    expect(rows[66 + 33][0]).toBe(1);
    expect(Math.max(...rows.slice(66).map((row, i) => parted(rows[65 + i]) - parted(row)))).toBeLessThan(0.12);
  },
);

test.each(BOTH_MODES)('%s, every viseme can lead', (_, mode) => {
  for (const viseme of VISEMES) expect(leader(weightsOf(`E:10 ${viseme}:50`, mode).at(-1))).toBe(viseme);
});

test.each(BOTH_MODES)('%s, weight freed by a gain or by soft speech goes to sil', (_, mode) => {
  const last = (text, options) => weightsOf(text, mode, options).at(-1);
  expect(last('aa:30', { gains: { jaw: 0.5 } })).toEqual(
    VISEMES.map((name) => expect.closeTo(name === 'aa' || name === 'sil' ? 0.5 : 0, 3)),
  );
  expect(weight(last('SS:30', { gains: { jaw: 0.5 }, intensity: 0.8 }), 'SS')).toBeCloseTo(0.8, 3);
  expect(weight(last('aa:30:-50'), 'aa')).toBeCloseTo(1, 2);
  expect(weight(last('aa:30:-15 aa:30:-35'), 'aa')).toBeLessThan(0.75);
});

test('more smoothness gives a slower change of shape', () => {
  const blurred = (smoothness) =>
    weightsOf('E:30 I:30', SPEAKING, { smoothness })
      .slice(10)
      .filter((row) => Math.max(...row) < 0.9).length;
  expect(blurred(0)).toBeLessThan(blurred(0.5));
  expect(blurred(0.5)).toBeLessThan(blurred(1));
});

test('when frames stop, the pose holds through a 200 ms stall and then eases to rest', () => {
  const at = reader(framesOf('aa:30', LISTENING));
  expect(distance(at(0.5), at(0.3))).toBeLessThan(1e-9);
  expect(weight(at(0.62), 'aa')).toBeCloseTo(0.53, 1);
  expect(at(0.71)[0]).toBe(1);
});
