import { AA, SIL } from '../core/visemes.js';
import { LEVEL } from './evidence.js';

const QUIETEST_DB = -65;
const RANGE_DB = 24;
const ABOVE_NOISE_DB = 9;

/** Evidence from loudness alone, for voices too far away to be worth the network. */
export class JawFollower {
  #peak = QUIETEST_DB;
  #noise = QUIETEST_DB;

  /** Fills in the probabilities of the silent moment at `at`, from its level. */
  write(values: Float32Array, at: number): void {
    const level = Math.max(values[at + LEVEL], QUIETEST_DB - ABOVE_NOISE_DB);
    this.#peak = Math.max(level, this.#peak - 0.03);
    this.#noise = Math.min(level, this.#noise + 0.04);
    const shut = Math.max(this.#peak - RANGE_DB, this.#noise + ABOVE_NOISE_DB);
    const open = Math.max(0, Math.min(1, (level - shut) / Math.max(12, this.#peak - shut)));
    values[at + AA] = open;
    values[at + SIL] = 1 - open;
  }
}
