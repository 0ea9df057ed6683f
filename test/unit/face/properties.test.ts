import fc from 'fast-check';
import { CONVERSATION_STATES, createFace, EMOTIONS, FACE_CHANNELS } from 'lipstream/face';
import { expect, it } from 'vitest';
import { babble, largest, perform, REST, valuesOf } from './acting.js';

const RUNS = { seed: 20, numRuns: 60 };
const between = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((value) => value / 100);

const emote = fc
  .tuple(
    fc.constantFrom('neutral', ...EMOTIONS),
    fc.record({ strength: between(0, 1), lingerMs: between(0, 900), blendMs: between(200, 900) }, { requiredKeys: [] }),
  )
  .map((args) => ['emote', ...args]);
const configure = fc
  .record(
    {
      tier: fc.constantFrom('full', 'full', 'mouth', 'jaw'),
      mask: fc.subarray(['blink', 'gaze', 'brows', 'head', 'emotion']),
      idle: between(0, 2),
      emphasis: between(0, 2),
    },
    { requiredKeys: [] },
  )
  .map((settings) => ['configure', settings]);
const enter = fc.constantFrom(...CONVERSATION_STATES).map((state) => ['enter', state]);
const call = fc.oneof(emote, configure, enter);
const apply = (face, [method, ...args]) =>
  method === 'enter' ? Object.assign(face, { state: args[0] }) : face[method](...args);
/** Calls at sixths of a second, which are frame times at every rate tried. */
const script = fc.array(fc.tuple(fc.integer({ min: 1, max: 35 }), call), { maxLength: 25, size: 'max' });

function play(seed, calls, fps, speech) {
  const face = createFace({ seed });
  const before = (frame) => {
    for (const [sixth, step] of calls) if (sixth * fps === frame * 6) apply(face, step);
  };
  return perform(face, { seconds: 6, fps, speech, before });
}

const steps = (frames, keep = () => true) =>
  frames.slice(1).flatMap((values, frame) => values.map((value, i) => (keep(i) ? value - frames[frame][i] : 0)));

it('stays finite and in range, whatever the poses, frame times and calls', () => {
  const number = fc.oneof(between(0, 1), fc.double());
  const pose = fc.record({
    visemes: fc.array(number, { minLength: 15, maxLength: 15 }).map((weights) => Float32Array.from(weights)),
    level: number,
    speaking: fc.boolean(),
  });
  const delta = fc.oneof(between(0, 0.3), fc.double({ noNaN: true, noDefaultInfinity: true }));
  const frames = fc.array(fc.tuple(pose, delta, fc.option(call)), { maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(fc.nat(), frames, (seed, frames) => {
      const face = createFace({ seed });
      for (const [speech, seconds, step] of frames) {
        if (step) apply(face, step);
        const out = face.update(speech, seconds);
        const weights = [...out.channels, ...out.emotions, ...out.visemes, out.level];
        expect(weights.filter((weight) => !(weight >= 0 && weight <= 1))).toEqual([]);
        expect(out.emotions.reduce((sum, weight) => sum + weight)).toBeLessThan(1.0001);
        expect(largest(valuesOf(out).slice(-5))).toBeLessThan(0.6);
      }
    }),
    RUNS,
  );
});

it('never pops: a step shrinks with the frame time, which a jump would not', () => {
  fc.assert(
    fc.property(fc.nat(), script, (seed, calls) => {
      expect(largest(steps(play(seed, calls, 960, babble)))).toBeLessThan(0.025);
    }),
    { ...RUNS, numRuns: 15 },
  );
});

it('spreads every emotion, mask and tier switch over many frames at 60 fps', () => {
  const isSlow = (i) => !/^eye/.test(FACE_CHANNELS[i] ?? '');
  fc.assert(
    fc.property(fc.nat(), script, (seed, calls) => {
      const frames = play(seed, calls, 60, () => REST);
      expect(largest(steps(frames, isSlow))).toBeLessThan(0.2);
      expect(largest(steps(frames))).toBeLessThan(0.34);
    }),
    RUNS,
  );
});

function worstGap(seed, calls, speech) {
  const [slow, ...others] = [30, 60, 144].map((fps) =>
    play(seed, calls, fps, speech).filter((_, frame) => ((frame + 1) * 6) % fps === 0),
  );
  return largest(others.flatMap((frames) => frames.flatMap((values, f) => values.map((v, i) => v - slow[f][i]))));
}

it('is the same at 30, 60 and 144 fps', () => {
  fc.assert(
    fc.property(fc.nat(), script, (seed, calls) => {
      expect(worstGap(seed, calls, () => REST)).toBeLessThan(1e-5);
      // Speech is only seen once a frame, so what follows it agrees less exactly.
      expect(worstGap(seed, calls, babble)).toBeLessThan(0.08);
    }),
    { ...RUNS, numRuns: 30 },
  );
});
