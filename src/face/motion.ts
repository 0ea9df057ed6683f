import type { Seconds } from '../core/units.js';

/** Seconds. It travels as an object because a fraction passed to a function may be boxed, which allocates. */
export interface Clock {
  time: Seconds;
  delta: number;
}

/** Eases from 0 to 1 as `x` does, and is flat outside. */
export function ease(x: number): number {
  return x <= 0 ? 0 : x >= 1 ? 1 : x * x * (3 - 2 * x);
}

/** `hash` times this is uniform from 0 to 1. */
export const UNIT = 2 ** -24;

/** The `index`th 24-bit random number of a stream. Nothing depends on the order or the rate of asking. */
export function hash(stream: number, index: number): number {
  let bits = Math.imul(stream ^ 0x2545f491, 0x9e3779b1) ^ Math.imul(index + 1, 0x85ebca77);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return (bits ^ (bits >>> 16)) >>> 8;
}

/**
 * Values that follow their targets with critical damping, solved exactly, so the step size does not matter.
 * A value is always a weighted mean of past targets: it never overshoots, and its speed never jumps.
 */
export class Followers {
  readonly targets: Float64Array;
  readonly values: Float64Array;
  readonly #leads: Float64Array;
  /** Seconds to cover 95% of a step. */
  settleTime: number;

  constructor(count: number, settleTime: number) {
    this.targets = new Float64Array(count);
    this.values = new Float64Array(count);
    this.#leads = new Float64Array(count);
    this.settleTime = settleTime;
  }

  advance(clock: Clock): void {
    const { targets, values } = this;
    const turns = (4.75 * clock.delta) / this.settleTime;
    const decay = Math.exp(-turns);
    for (let i = 0; i < values.length; i++) {
      const lead = this.#leads[i] - targets[i];
      const gap = (values[i] - targets[i] + lead * turns) * decay;
      // Arriving exactly keeps denormal numbers, which are slow, out of the sums.
      const arrived = Math.abs(gap) + Math.abs(lead) < 1e-7;
      values[i] = targets[i] + (arrived ? 0 : gap);
      this.#leads[i] = targets[i] + (arrived ? 0 : lead * decay);
    }
  }
}

/** Smooth noise from -1 to 1: one curve for each period given, in seconds. */
export class Drift {
  readonly values: Float64Array;
  readonly #periods: Float64Array;
  readonly #stream: number;

  constructor(stream: number, periods: readonly number[]) {
    this.#stream = stream;
    this.#periods = Float64Array.from(periods);
    this.values = new Float64Array(periods.length);
  }

  advance(clock: Clock): void {
    for (let i = 0; i < this.values.length; i++) {
      const position = clock.time / this.#periods[i];
      const knot = position | 0;
      const part = position - knot;
      // Every curve starts from 0, so a face starts from rest.
      const from = knot === 0 ? 0.5 : hash(this.#stream + i, knot) * UNIT;
      const to = hash(this.#stream + i, knot + 1) * UNIT;
      this.values[i] = 2 * (from + (to - from) * part * part * (3 - 2 * part)) - 1;
    }
  }
}
