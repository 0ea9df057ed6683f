import { checkRange } from '../core/checks.js';
import { createRestPose, type Pose } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import { SIL, VISEME_COUNT, VISEMES, type Viseme } from '../core/visemes.js';

export interface RangeOfMotion {
  /** In seconds. */
  readonly duration: Seconds;
  /** Each shape, with a time at which it is fully shown. A label such as `aa+U` is an even mix. */
  readonly steps: readonly { readonly label: string; readonly time: Seconds }[];
  /** The pose at `time` seconds, looping. It is reused. */
  sample(time: Seconds): Pose;
}

/** The longest travels in speech, then the mixes in which morphs are most likely to fight. */
const HARD_PAIRS = 'PP aa PP U I U FF O SS aa sil aa+U PP+aa PP+U FF+O I+O CH+E sil'.split(' ');
const BLEND_SHARE = 0.3;

/** Takes any rig through every shape and the hard pairs, for checking by eye. */
export function createRangeOfMotion({ stepSeconds = 0.6 }: { stepSeconds?: Seconds | undefined } = {}): RangeOfMotion {
  checkRange('stepSeconds', stepSeconds, 0.05, 60);
  const labels = [...VISEMES, ...HARD_PAIRS];
  const targets = labels.map((label) => {
    const mix = label.split('+') as Viseme[];
    return Float32Array.from(VISEMES, (viseme) => (mix.includes(viseme) ? 1 / mix.length : 0));
  });
  const pose = createRestPose();
  return {
    duration: labels.length * stepSeconds,
    steps: labels.map((label, index) => ({ label, time: (index + 0.5) * stepSeconds })),
    sample(time) {
      const position = time > 0 && time < Infinity ? (time / stepSeconds) % labels.length : 0;
      const step = Math.floor(position);
      const progress = Math.min(1, (position - step) / BLEND_SHARE);
      const eased = progress * progress * (3 - 2 * progress);
      const from = targets[Math.max(0, step - 1)];
      for (let v = 0; v < VISEME_COUNT; v++) pose.visemes[v] = from[v] + (targets[step][v] - from[v]) * eased;
      pose.speaking = pose.visemes[SIL] < 1;
      pose.level = 0.7 * (1 - pose.visemes[SIL]);
      return pose;
    },
  };
}
