import { checkOneOf, checkRange } from '../core/checks.js';
import { EMOTIONS, type Emotion, FACE_CHANNELS } from '../core/face-pose.js';
import type { Milliseconds } from '../core/units.js';
import { type Clock, Followers } from './motion.js';

export interface EmoteOptions {
  /** From 0 to 1. Default 1. */
  strength?: number | undefined;
  /** How long it stays once it has blended in. Default: until the next emotion. */
  lingerMs?: Milliseconds | undefined;
  /** How long it takes to blend in and out, 200 to 10000 ms. Default 400. */
  blendMs?: Milliseconds | undefined;
}

export const EMOTION_NAMES = ['neutral', ...EMOTIONS] as const;

/** A name without a side stands for both sides. */
const LOOKS: Record<Emotion, Record<string, number>> = {
  happy: { mouthSmile: 0.8, cheekSquint: 0.6, eyeSquint: 0.35, browOuterUp: 0.25, browInnerUp: 0.1 },
  sad: { mouthFrown: 0.7, browInnerUp: 0.9, browDown: 0.15, eyeBlink: 0.2 },
  angry: { mouthFrown: 0.45, browDown: 0.95, eyeSquint: 0.45, noseSneer: 0.45 },
  surprised: { jawOpen: 0.3, eyeWide: 0.85, browInnerUp: 0.8, browOuterUp: 0.9 },
  relaxed: { mouthSmile: 0.35, cheekSquint: 0.15, eyeBlink: 0.3, browInnerUp: 0.15 },
};

/** For each emotion, a weight per face channel. */
export const EMOTION_CHANNELS = EMOTIONS.map((emotion) =>
  Float32Array.from(FACE_CHANNELS, (name) => LOOKS[emotion][name.replace(/(Left|Right)$/, '')] ?? 0),
);

/** For each emotion, how it carries the head, in radians. */
export const EMOTION_PITCH = Float32Array.of(0.02, -0.09, -0.05, 0.05, 0.02);
export const EMOTION_ROLL = Float32Array.of(0.03, -0.03, 0, 0, 0.05);

/** One emotion at a time, blending from wherever the face is. */
export class Emotions {
  readonly #followers = new Followers(EMOTIONS.length, 0.4);
  readonly #step: Clock = { time: 0, delta: 0 };
  #remaining = Number.POSITIVE_INFINITY;
  readonly weights = this.#followers.values;

  set(emotion: Emotion | 'neutral', options: EmoteOptions): void {
    const index = EMOTION_NAMES.indexOf(checkOneOf('The emotion', emotion, EMOTION_NAMES)) - 1;
    const strength = checkRange('strength', options.strength ?? 1, 0, 1);
    const lingerMs = checkRange('lingerMs', options.lingerMs ?? Number.POSITIVE_INFINITY, 0, Number.POSITIVE_INFINITY);
    const blendMs = checkRange('blendMs', options.blendMs ?? 400, 200, 10_000);
    this.#followers.targets.fill(0);
    if (index >= 0) this.#followers.targets[index] = strength;
    this.#followers.settleTime = blendMs / 1000;
    this.#remaining = (blendMs + lingerMs) / 1000;
  }

  advance(clock: Clock): void {
    const step = this.#step;
    step.delta = Math.min(clock.delta, this.#remaining);
    this.#followers.advance(step);
    this.#remaining -= step.delta;
    if (this.#remaining > 0) return;
    // The linger time ended within this frame: the rest of the frame already blends out.
    this.#remaining = Number.POSITIVE_INFINITY;
    this.#followers.targets.fill(0);
    step.delta = clock.delta - step.delta;
    this.#followers.advance(step);
  }
}
