import type { Curve } from './track.js';

/** Finds the last of some rising times that has come: at once while playing, by halving after a jump. */
export class Cursor {
  readonly times: Float64Array;
  #at = -1;

  constructor(times: readonly number[]) {
    this.times = Float64Array.from(times);
  }

  /** The time comes in an array, as a fraction passed to a function may be boxed. */
  seek(clock: Float64Array): number {
    const { times } = this;
    const time = clock[0];
    let low = this.#at;
    let high = low + 1;
    if (low >= 0 && times[low] > time) {
      high = low;
      low = -1;
    } else {
      for (let step = 1; high < times.length && times[high] <= time; step *= 2) {
        low = high;
        high = Math.min(high + step, times.length);
      }
    }
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (times[middle] <= time) low = middle;
      else high = middle;
    }
    this.#at = low;
    return low;
  }
}

/** Reads several curves at one time. Before its first key and after its last, a curve keeps its value. */
export class CurveSet {
  /** One for each curve; 0 for one that is absent. */
  readonly values: Float64Array;
  readonly #lanes: { slot: number; cursor: Cursor; keys: Float64Array }[];

  constructor(curves: readonly (Curve | undefined)[]) {
    this.values = new Float64Array(curves.length);
    this.#lanes = curves.flatMap((curve, slot) =>
      curve?.times.length ? { slot, cursor: new Cursor(curve.times), keys: Float64Array.from(curve.values) } : [],
    );
  }

  read(clock: Float64Array): Float64Array {
    const values = this.values.fill(0);
    for (let i = 0; i < this.#lanes.length; i++) {
      const { slot, cursor, keys } = this.#lanes[i];
      const { times } = cursor;
      const at = cursor.seek(clock);
      if (at < 0 || at === times.length - 1) {
        values[slot] = keys[Math.max(at, 0)];
      } else {
        const share = (clock[0] - times[at]) / (times[at + 1] - times[at]);
        values[slot] = keys[at] + share * (keys[at + 1] - keys[at]);
      }
    }
    return values;
  }
}
