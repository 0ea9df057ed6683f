import { createFace, FACE_CHANNELS } from 'lipstream/face';
import { expect, it } from 'vitest';
import { largest, perform } from './acting.js';

const BLINK = FACE_CHANNELS.indexOf('eyeBlinkLeft');
const SEEDS = [1, 2, 3, 4, 5];
const read = ({ gaze, head, channels }) => ({
  offTarget: Math.hypot(gaze.yaw + head.yaw, gaze.pitch + head.pitch),
  pitch: head.pitch,
  roll: head.roll,
  blink: channels[BLINK],
});
const mean = (frames, key) => frames.reduce((sum, frame) => sum + frame[key], 0) / frames.length;
const count = (frames, holds) => frames.filter((frame, i) => i > 0 && holds(frame) && !holds(frames[i - 1])).length;

function act(state, seed, { seconds = 60, ...settings } = {}) {
  const face = createFace({ seed, ...settings });
  face.state = state;
  return perform(face, { seconds, read });
}

it.each(SEEDS)('holds eye contact while listening, and looks away while thinking (seed %i)', (seed) => {
  const [idle, listening, thinking] = ['idle', 'listening', 'thinking'].map((state) =>
    mean(act(state, seed), 'offTarget'),
  );
  expect(listening).toBeLessThan(0.7 * idle);
  expect(thinking).toBeGreaterThan(0.3);
});

it.each(SEEDS)('tilts its head and nods every few seconds, only while listening (seed %i)', (seed) => {
  const nods = (frames) => count(frames, ({ pitch }) => pitch < -0.06);
  const listening = act('listening', seed, { idle: 0 });
  expect(nods(listening)).toBeGreaterThan(13);
  expect(nods(listening)).toBeLessThan(40);
  expect(Math.abs(mean(listening, 'roll'))).toBeGreaterThan(0.05);
  const others = [
    act('idle', seed, { idle: 0 }),
    act('thinking', seed),
    act('listening', seed, { idle: 0, emphasis: 0 }),
  ];
  expect(others.map(nods)).toEqual([0, 0, 0]);
});

it('blinks least as a listener and most as a speaker', () => {
  const blinks = (state) => count(act(state, 1, { seconds: 240 }), ({ blink }) => blink > 0.9);
  expect(blinks('listening')).toBeLessThan(0.85 * blinks('idle'));
  expect(blinks('speaking')).toBeGreaterThan(1.1 * blinks('idle'));
});

it('blinks as it looks away to think, and is back on the listener within half a second of speaking', () => {
  const face = createFace({ seed: 1, idle: 0 });
  face.state = 'thinking';
  expect(largest(perform(face, { seconds: 0.15, read }).map(({ blink }) => blink))).toBe(1);
  perform(face, { seconds: 2 });
  face.state = 'speaking';
  expect(perform(face, { seconds: 0.5, read }).at(-1).offTarget).toBeLessThan(0.02);
});

it('leaves masked layers alone', () => {
  const face = createFace({ seed: 1, mask: ['blink', 'gaze', 'brows', 'head'] });
  face.state = 'thinking';
  expect(largest(perform(face, { seconds: 2 }).flat())).toBe(0);
});

it('refuses a state that it does not know, and keeps its own', () => {
  const face = createFace();
  face.state = 'listening';
  expect(() => Object.assign(face, { state: 'talking' })).toThrow(/one of idle, listening, thinking, speaking/);
  expect(face.state).toBe('listening');
});
