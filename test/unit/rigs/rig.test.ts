import fc from 'fast-check';
import { createRangeOfMotion, createRig, presets } from 'lipstream/rigs';
import { describe, expect, test } from 'vitest';
import { VISEMES } from '../../../src/core/visemes.js';
import { poseOf } from './avatars.js';

function valuesOf(rig, weights) {
  const values = rig.apply(poseOf(weights));
  return Object.fromEntries(rig.channels.map((name, index) => [name, +values[index].toFixed(4)]));
}
const sum = (values) => values.reduce((total, value) => total + value, 0);

describe('five vowels', () => {
  const rig = createRig('vrm');

  test.each(Object.entries({ aa: 'aa', I: 'ih', U: 'ou', E: 'ee', O: 'oh' }))(
    'a held %s leads as %s',
    (viseme, name) => {
      const values = valuesOf(rig, { aa: 0.2, kk: 0.1, [viseme]: 0.6 });
      expect(Object.keys(values).sort((a, b) => values[b] - values[a])[0]).toBe(name);
    },
  );

  test('consonants part the lips a little, and closures shut them', () => {
    for (const viseme of ['FF', 'TH', 'DD', 'kk', 'CH', 'SS', 'nn', 'RR']) {
      const values = valuesOf(rig, { [viseme]: 1 });
      expect(sum(Object.values(values))).toBeGreaterThan(0.1);
      expect(values.aa).toBeLessThan(0.2);
    }
    expect(sum(rig.apply(poseOf({ PP: 1 })))).toBe(0);
  });

  test('never sum past 1, even with a gain', () => {
    expect(sum(createRig('vrm', { tuning: { gain: 3 } }).apply(poseOf({ aa: 0.5, O: 0.3, I: 0.2 })))).toBeCloseTo(1, 5);
  });
});

describe('tuning', () => {
  test('a smaller mouth keeps its closures', () => {
    const rig = createRig('oculus', { tuning: { gain: 0.5, visemes: { O: 1.2 } } });
    expect(valuesOf(rig, { aa: 1 }).viseme_aa).toBe(0.5);
    expect(valuesOf(rig, { O: 1 }).viseme_O).toBe(0.6);
    expect(valuesOf(rig, { PP: 1 }).viseme_PP).toBe(1);
  });

  test('one file fits another preset, and reports what no longer applies', () => {
    const tuning = { channels: { aa: { gain: 0.5, min: 0.1 }, oh: { max: 0.3 }, jawOpen: { gain: 2 } } };
    expect(valuesOf(createRig('vrm', { tuning }), { O: 1 })).toMatchObject({ aa: 0.1, oh: 0.3 });
    const rig = createRig('oculus', { tuning });
    expect(valuesOf(rig, { aa: 0.6, O: 0.4 })).toMatchObject({ viseme_aa: 0.3, viseme_O: 0.3 });
    expect(rig.unusedTuning).toEqual(['jawOpen']);
  });

  test('asymmetry favours one side, except in closures', () => {
    const rig = createRig('arkit', { tuning: { asymmetry: 0.5 } });
    const [spread, shut] = [valuesOf(rig, { I: 1 }), valuesOf(rig, { PP: 1 })];
    expect(spread.mouthStretchLeft / spread.mouthStretchRight).toBeCloseTo(3);
    expect(shut.mouthPressLeft).toBe(shut.mouthPressRight);
  });

  test('a corrective is the product of its channels', () => {
    const rig = createRig('arkit', {
      tuning: { correctives: [{ channel: 'fix', when: ['jawOpen', 'mouthPucker'], weight: 2 }] },
    });
    const { fix, jawOpen, mouthPucker } = valuesOf(rig, { O: 1 });
    expect(fix).toBeGreaterThan(0);
    expect(fix).toBeCloseTo(2 * jawOpen * mouthPucker, 3);
    expect(valuesOf(rig, { aa: 1 }).fix).toBe(0);
  });
});

test('missing shapes borrow from their neighbours', () => {
  const rig = createRig('oculus', { available: ['viseme_aa', 'viseme_U', 'viseme_DD'] });
  expect(rig.weights.O).toEqual({ viseme_U: 0.55, viseme_aa: 0.45 });
  expect(rig.weights.nn).toEqual({ viseme_DD: 1 });
  expect(rig.weights.PP).toEqual({});
  expect(rig.borrowed).toHaveLength(11);
});

describe('any preset, tuning and subset of channels', () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const rigs = fc.constantFrom(...Object.keys(presets)).chain((name) => {
    const names = presets[name].channels.map((channel) => channel.name);
    const channel = fc.constantFrom(...names);
    const edit = fc.record({ gain: between(0, 4), min: between(-1, 0.3), max: between(0.3, 2) }, { requiredKeys: [] });
    const tuning = fc.record({
      gain: between(0, 4),
      asymmetry: between(-1, 1),
      channels: fc.dictionary(channel, edit),
      correctives: fc.array(fc.record({ channel, when: fc.array(channel, { minLength: 1 }), weight: between(-4, 4) })),
    });
    return fc.record({ tuning, available: fc.subarray(names) }).map((options) => createRig(name, options));
  });

  test('stays finite and in range, whatever the pose holds', () => {
    const visemes = fc.array(fc.oneof(fc.float(), between(0, 1)), { minLength: 15, maxLength: 15 });
    const inRange = (rig, weights) =>
      rig
        .apply({ visemes: Float32Array.from(weights) })
        .every((v, c) => v >= rig.min[c] - 1e-6 && v <= rig.max[c] + 1e-6);
    fc.assert(fc.property(rigs, visemes, inRange), { seed: 1, numRuns: 400 });
  });
});

test('the range of motion shows every shape and mixed pairs, without a jump', () => {
  const routine = createRangeOfMotion();
  const weightsAt = (label) => [...routine.sample(routine.steps.find((step) => step.label === label).time).visemes];
  for (const viseme of VISEMES) expect(weightsAt(viseme)).toEqual([...poseOf({ [viseme]: 1 }).visemes]);
  expect(weightsAt('aa+U')).toEqual([...poseOf({ aa: 0.5, U: 0.5 }).visemes]);
  for (let time = 0; time < routine.duration + 1; time += 1 / 60) {
    const before = [...routine.sample(time).visemes];
    const after = routine.sample(time + 1 / 60).visemes;
    expect(sum(after)).toBeCloseTo(1, 5);
    expect(Math.max(...after.map((value, v) => Math.abs(value - before[v])))).toBeLessThan(0.15);
  }
});
