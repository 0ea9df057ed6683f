import { FACE_LAYERS, type FacePose } from '../core/face-pose.js';
import type { ResolvedSettings } from './face-settings.js';
import { type Clock, ease } from './motion.js';

/** Places in `Fades.gains`: the layers in their order, then the two amounts. */
export const BLINK = 0;
export const GAZE = 1;
export const BROWS = 2;
export const HEAD = 3;
export const EMOTION = 4;
export const IDLE = 5;
export const EMPHASIS = 6;

const FADE_SECONDS = 0.4;

/** Carries masks, tiers and amounts to their new values gradually. */
export class Fades {
  readonly gains = new Float64Array(EMPHASIS + 1);
  readonly #targets = new Float64Array(EMPHASIS + 1);
  readonly #ramps = new Float64Array(EMPHASIS + 1);
  readonly #faded = new Uint8Array(FACE_LAYERS.length);
  /** True while every layer is off. */
  still = false;

  aim({ tier, mask, idle, emphasis }: ResolvedSettings, atOnce: boolean): void {
    this.#targets.set([
      ...FACE_LAYERS.map((layer) => Number(tier === 'full' && !mask.includes(layer))),
      idle,
      emphasis,
    ]);
    if (atOnce) this.#ramps.set(this.#targets);
  }

  advance(clock: Clock, masked: FacePose['masked']): void {
    const { gains } = this;
    const ramps = this.#ramps;
    const faded = this.#faded;
    const step = clock.delta / FADE_SECONDS;
    this.still = true;
    for (let i = 0; i < ramps.length; i++) {
      const before = ramps[i];
      ramps[i] =
        this.#targets[i] > before
          ? Math.min(this.#targets[i], before + step)
          : Math.max(this.#targets[i], before - step);
      gains[i] = i < IDLE ? ease(ramps[i]) : ramps[i];
      if (i >= IDLE) continue;
      // One frame late, so that a binding writes the zeros before it lets go.
      faded[i] = before === 0 && ramps[i] === 0 ? 1 : 0;
      if (!faded[i]) this.still = false;
    }
    masked.blink = faded[BLINK] === 1;
    masked.gaze = faded[GAZE] === 1;
    masked.brows = faded[BROWS] === 1;
    masked.head = faded[HEAD] === 1;
    masked.emotion = faded[EMOTION] === 1;
  }
}
