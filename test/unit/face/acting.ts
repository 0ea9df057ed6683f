import { createRestPose } from '../../../src/core/pose.js';
import { VISEMES } from '../../../src/core/visemes.js';

export function poseOf(weights, level = 0.6) {
  const visemes = Float32Array.from(VISEMES, (name) => weights[name] ?? 0);
  return { visemes, level, speaking: visemes[0] < 1 };
}

export const REST = createRestPose();

/** Phrases of "ma ma ma" for 2 s with 1 s between them. Every fourth syllable is `accent` louder. */
export function babble(time, { level = 0.6, accent = 0.15 } = {}) {
  const at = (time + 1e-9) % 3;
  if (at >= 2) return REST;
  const open = Math.sin(4 * Math.PI * at) ** 2;
  const voiced = Math.min(1, at / 0.1, (2 - at) / 0.1);
  const loudness = level + (Math.floor(4 * at) % 4 === 2 ? accent : 0) * open;
  return { ...poseOf({ sil: 1 - voiced, aa: voiced * open, PP: voiced * (1 - open) }, loudness), speaking: true };
}

/** Every number that the layers set. */
export function valuesOf({ channels, emotions, gaze, head }) {
  return [...channels, ...emotions, gaze.yaw, gaze.pitch, head.yaw, head.pitch, head.roll];
}

/** Runs a face, and returns what `read` makes of each frame. Frame i is at (i + 1) / fps seconds. */
export function perform(face, { seconds, fps = 60, speech = () => REST, before = () => {}, read = valuesOf }) {
  return Array.from({ length: Math.round(seconds * fps) }, (_, frame) => {
    before(frame);
    return read(face.update(speech((frame + 1) / fps), 1 / fps));
  });
}

export const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
