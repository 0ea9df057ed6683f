import { createRow } from './mouth.js';

const SIZE = createRow().length;

/** What one face showed through a clip: rows at rising times. */
export class Curve {
  readonly times: Float64Array;
  readonly #rows: Float32Array;
  length = 0;

  constructor(capacity: number) {
    this.times = new Float64Array(capacity);
    this.#rows = new Float32Array(capacity * SIZE);
  }

  /** Copies `row`. A frame that is no later than the last, or that finds no room, is dropped. */
  push(time: number, row: Float32Array): void {
    const { length, times } = this;
    if (length === times.length || (length > 0 && time <= times[length - 1])) return;
    times[length] = time;
    this.#rows.set(row, length * SIZE);
    this.length++;
  }

  /** Writes the row at `time`, on a straight line between the frames around it. */
  read(time: number, into: Float32Array): Float32Array {
    const { length, times } = this;
    if (length === 0) return into.fill(0);
    let before = 0;
    let after = length - 1;
    while (after - before > 1) {
      const middle = (before + after) >> 1;
      if (times[middle] <= time) before = middle;
      else after = middle;
    }
    const share = Math.max(0, Math.min(1, (time - times[before]) / (times[after] - times[before] || 1)));
    for (let v = 0; v < SIZE; v++) {
      into[v] = this.#rows[before * SIZE + v] * (1 - share) + this.#rows[after * SIZE + v] * share;
    }
    return into;
  }
}
