import { ANY_FRACTION } from '../core/units.js';
import { AA, SIL } from '../core/visemes.js';
import { LIMIT } from './downmix.js';
import { LEVEL, toDecibels } from './evidence.js';

const QUIETEST_DB = -65;
const RANGE_DB = 24;
const ABOVE_NOISE_DB = 9;
/** Samples are averaged down to about this rate. That dulls hisses, which open no jaw. */
const DULL_RATE = 6000;

/** A count of averaged samples, their sum and the sum of their squares. */
const [COUNT, SUM, SQUARES, SUMS] = [0, 1, 2, 3];

/** Evidence from loudness alone, for voices too far away to be worth the network. */
export class JawFollower {
  readonly #runLength: number;
  #inRun = 0;
  #run = ANY_FRACTION;
  /** For this hop, and then for the last. */
  readonly #sums = new Float64Array(2 * SUMS);
  #peak = QUIETEST_DB;
  #noise = QUIETEST_DB;

  constructor(sampleRate: number) {
    this.#runLength = Math.max(1, Math.round(sampleRate / DULL_RATE));
    this.#run = 0;
  }

  /** The samples may be any at all: a run with a wild one counts as silent. */
  hear(samples: Float32Array, from: number, to: number): void {
    const runLength = this.#runLength;
    let run = this.#run;
    let left = runLength - this.#inRun;
    let count = 0;
    let sum = 0;
    let squares = 0;
    let i = from;
    for (; i + left <= to; left = runLength, run = 0, count++) {
      const end = i + left;
      for (; i + 3 < end; i += 4) run += samples[i] + samples[i + 1] + (samples[i + 2] + samples[i + 3]);
      for (; i < end; i++) run += samples[i];
      if (!(Math.abs(run) < LIMIT * runLength)) continue;
      sum += run;
      squares += run * run;
    }
    for (; i < to; i++, left--) run += samples[i];
    this.#run = run;
    this.#inRun = runLength - left;
    this.#sums[COUNT] += count;
    this.#sums[SUM] += sum;
    this.#sums[SQUARES] += squares;
  }

  /** Ends a hop, and fills in the silent moment at `at`. Its level is the variance of 20 ms, as the full tier's is. */
  write(values: Float32Array, at: number): void {
    const sums = this.#sums;
    const count = sums[COUNT] + sums[SUMS + COUNT];
    const mean = (sums[SUM] + sums[SUMS + SUM]) / count;
    values[at + LEVEL] = ((sums[SQUARES] + sums[SUMS + SQUARES]) / count - mean * mean) / this.#runLength ** 2;
    toDecibels(values, at + LEVEL);
    for (let i = 0; i < SUMS; i++) {
      sums[SUMS + i] = sums[i];
      sums[i] = 0;
    }
    const level = Math.max(values[at + LEVEL], QUIETEST_DB - ABOVE_NOISE_DB);
    this.#peak = Math.max(level, this.#peak - 0.03);
    this.#noise = Math.min(level, this.#noise + 0.04);
    const shut = Math.max(this.#peak - RANGE_DB, this.#noise + ABOVE_NOISE_DB);
    const open = Math.max(0, Math.min(1, (level - shut) / Math.max(12, this.#peak - shut)));
    values[at + AA] = open;
    values[at + SIL] = 1 - open;
  }
}
