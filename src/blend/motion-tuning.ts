import type { Milliseconds } from '../core/units.js';
import type { Viseme } from '../core/visemes.js';

/** The visemes, and two phones that move the mouth differently from the rest of theirs. */
export type Sound = Viseme | 'schwa' | 'L';

/**
 * Where a sound puts the jaw, the opening and the width, each followed by how much say it has in that: Cohen and
 * Massaro's target and α. A negative width is rounding, and a positive one spreading.
 */
export type Targets = readonly [number, number, number, number, number, number];

/** When an articulator feels a sound. */
export interface Timing {
  /** How long before the sound its dominance peaks. */
  readonly aheadMs: Milliseconds;
  /** How long dominance takes to fall by e, before the peak and after it. */
  readonly leadInMs: Milliseconds;
  readonly leadOutMs: Milliseconds;
  /** The time constant of the critically damped mass that follows the blend. */
  readonly inertiaMs: Milliseconds;
}

export interface SharedMotion {
  readonly targets: Readonly<Record<Sound, Targets>>;
  /** Real lips part about 0.2 s before the first sound. This is how far, where speech is known to be coming. */
  readonly breath: { readonly jaw: number; readonly opening: number };
  /** By what share a vowel's jaw and opening grow for each dB above the speaker's usual vowels. */
  readonly stress: { readonly jawPerDb: number; readonly openingPerDb: number };
}

export interface ModeMotion {
  readonly jaw: Timing;
  readonly opening: Timing;
  readonly width: Timing;
  /** Contact, bite and the tongue. */
  readonly gestures: Timing;
  /** The lips start to touch at the first share of PP, and are shut at the second. */
  readonly contact: { readonly from: number; readonly whole: number };
}

export type MotionTuning = SharedMotion & ModeMotion;

export interface Fitted {
  readonly shared: SharedMotion;
  readonly listening: ModeMotion;
  readonly lookingAhead: ModeMotion;
}
