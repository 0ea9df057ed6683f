import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { VISEMES } from '../../../src/core/visemes.js';
import { createTrackBuilder, writeTrack } from '../../../src/tracks/index.js';

export const SEEDED = { seed: 20, numRuns: 60 };
export const WAV = readFileSync(new URL('../../fixtures/a-bomb.wav', import.meta.url));

export const text = (track, format, options?) => new TextDecoder().decode(writeTrack(track, format, options));
export const weight = (pose, viseme) => pose.visemes[VISEMES.indexOf(viseme)];
export const strongest = (pose) => VISEMES[pose.visemes.indexOf(Math.max(...pose.visemes))];
export const listed = (cues) => cues.map(({ start, end, shape }) => `${shape} ${+start.toFixed(3)}-${+end.toFixed(3)}`);

/** "Maybe my mother bought five big blue balloons", as visemes and their lengths in 10 ms frames. */
export const SENTENCE =
  'sil:20 PP:6 E:16 PP:5 I:12 PP:6 aa:13 PP:6 aa:9 TH:6 RR:9 PP:9 aa:16 DD:3 FF:9 aa:18 FF:5 DD:6 I:8 kk:13 PP:4 ' +
  'nn:7 U:15 PP:4 aa:9 nn:24 U:9 nn:9 SS:4 sil:25';

export function spansOf(script) {
  let frame = 0;
  return script.split(' ').map((item) => {
    const [viseme, length] = item.split(':');
    frame += Number(length);
    return { viseme, start: (frame - Number(length)) / 100, end: frame / 100 };
  });
}

/** Frames at 100 Hz in which each viseme blurs into its neighbours. */
export function framesOf(script) {
  const labels = spansOf(script).flatMap(({ viseme, start, end }) =>
    Array(Math.round((end - start) * 100)).fill(viseme),
  );
  return labels.map((label, frame) => {
    const visemes = new Float32Array(15);
    [1, 4, 6, 4, 1].forEach((share, i) => {
      visemes[VISEMES.indexOf(labels[frame + i - 2] ?? label)] += share / 16;
    });
    return { visemes, level: 0.7 * (1 - visemes[0]), speaking: label !== 'sil' };
  });
}

export function build(frames, options?, details?) {
  const builder = createTrackBuilder(options);
  for (const frame of frames) builder.push(frame);
  return builder.finish(details);
}

export const WORDS = [
  { text: 'Maybe', start: 0.2, end: 0.59 },
  { text: 'my', start: 0.59, end: 0.78 },
  { text: 'mother', start: 0.78, end: 1.08 },
];

export const sentence = build(framesOf(SENTENCE), {}, { words: WORDS, audio: 'line.wav' });

export const anyScript = fc
  .array(fc.tuple(fc.constantFrom(...VISEMES), fc.integer({ min: 1, max: 40 })), {
    minLength: 1,
    maxLength: 40,
    size: 'max',
  })
  .map((items) => items.map((item) => item.join(':')).join(' '));

export function errorOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}
