import type { Pose } from '../core/pose.js';
import { OPENNESS, VISEME_COUNT } from '../core/visemes.js';
import { type Clock, ease, Followers } from './motion.js';

/** Seconds over which the speaker's usual loudness is learnt. */
const MEMORY = 3;
/** Stress starts 2 dB above the usual level, or the head would bob on every vowel, and is full at 6 dB. */
const LEAST_EXCESS = 2 / 60;
const FULL_EXCESS = 6 / 60;

/** Finds stressed syllables: open sounds that are louder than this speaker's usual ones, at any gain. */
export class Stress {
  /** Each follows the stress from 0 to 1: the head quickly, the brows more slowly. */
  readonly nod = new Followers(1, 0.3);
  readonly lift = new Followers(1, 0.42);
  /** Follows `speaking`. */
  readonly talk = new Followers(1, 0.6);
  /** The weighted sum of levels, the sum of the weights, and the last frame's stress. */
  readonly #state = new Float64Array(3);

  advance(clock: Clock, pose: Pose): void {
    const state = this.#state;
    let opening = 0;
    if (pose.speaking) for (let i = 0; i < VISEME_COUNT; i++) opening += pose.visemes[i] * OPENNESS[i];
    const weight = opening * opening;
    const keep = Math.exp(-clock.delta / MEMORY);
    if (pose.speaking) {
      state[0] = state[0] * keep + pose.level * weight * (1 - keep);
      state[1] = state[1] * keep + weight * (1 - keep);
    }
    const excess = state[1] > 1e-6 ? pose.level - state[0] / state[1] : 0;
    const stress = ease((excess - LEAST_EXCESS) / (FULL_EXCESS - LEAST_EXCESS)) * Math.min(1, opening * 3);
    // The mean over the frame, so that a slow display does not run ahead of a fast one.
    this.nod.targets[0] = this.lift.targets[0] = (stress + state[2]) / 2;
    state[2] = stress;
    this.talk.targets[0] = pose.speaking ? 1 : 0;
    this.nod.advance(clock);
    this.lift.advance(clock);
    this.talk.advance(clock);
  }
}
