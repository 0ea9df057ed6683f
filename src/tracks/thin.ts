import type { Seconds } from '../core/units.js';
import type { Curve } from './track.js';

const WINDOW = 256;
/** Flags in `kept`. A pinned point is never pruned. */
const SPLIT = 1;
const PINNED = 2;
const SEALED = 0.9;
const CLOSING = 0.5;

/**
 * Ramer–Douglas–Peucker over a sliding window, which keeps the cost per point constant.
 * The error is measured along the value axis, so no point ends further than `tolerance` from the curve.
 */
export class Thinner {
  readonly #tolerance: number;
  readonly #keepClosures: boolean;
  readonly #times = new Float64Array(WINDOW);
  readonly #values = new Float64Array(WINDOW);
  readonly #kept = new Uint8Array(WINDOW);
  readonly #curve = { times: [] as number[], values: [] as number[] };
  #count = 0;

  /** With `keepClosures`, high peaks and both ends of a seal become keys at any tolerance. */
  constructor(tolerance: number, keepClosures = false) {
    this.#tolerance = tolerance + 1e-9;
    this.#keepClosures = keepClosures;
  }

  push(time: Seconds, value: number): void {
    if (this.#count === WINDOW) this.#slide();
    const at = this.#count++;
    this.#times[at] = time;
    this.#values[at] = value;
    this.#kept[at] = 0;
    if (at === 0) this.#emit(0);
    else if (this.#keepClosures) this.#pinClosure(at);
  }

  finish(): Curve {
    const last = this.#count - 1;
    if (last > 0) {
      this.#simplify();
      for (let i = 1; i <= last; i++) if (this.#kept[i] || i === last) this.#emit(i);
    }
    this.#count = 0;
    return this.#curve;
  }

  #pinClosure(at: number): void {
    const value = this.#values[at];
    const before = this.#values[at - 1];
    if (value >= SEALED && before < SEALED) this.#kept[at] = PINNED;
    const leavesSeal = value < SEALED && before >= SEALED;
    const peaked = before >= CLOSING && value < before && at > 1 && before >= this.#values[at - 2];
    if (leavesSeal || peaked) this.#kept[at - 1] = PINNED;
  }

  /** Emits the settled keys. The last segment stays in the window, as later points may lengthen it. */
  #slide(): void {
    this.#simplify();
    let from = WINDOW - 2;
    while (from > 0 && !this.#kept[from]) from--;
    if (from < WINDOW / 2) from = WINDOW - 1;
    for (let i = 1; i <= from; i++) if (this.#kept[i] || i === from) this.#emit(i);
    this.#times.copyWithin(0, from);
    this.#values.copyWithin(0, from);
    this.#kept.copyWithin(0, from);
    this.#count = WINDOW - from;
  }

  #simplify(): void {
    const last = this.#count - 1;
    for (let from = 0, to = 1; to <= last; to++) {
      if (to < last && !this.#kept[to]) continue;
      this.#split(from, to);
      from = to;
    }
    // An early split is often made needless by later ones.
    for (let before = 0, key = 0, after = 1; after <= last; after++) {
      if (after < last && !this.#kept[after]) continue;
      if (key > 0 && this.#kept[key] === SPLIT && this.#furthest(before, after) < 0) this.#kept[key] = 0;
      else before = key;
      key = after;
    }
  }

  #split(from: number, to: number): void {
    const at = this.#furthest(from, to);
    if (at < 0) return;
    this.#kept[at] = SPLIT;
    this.#split(from, at);
    this.#split(at, to);
  }

  /** The point furthest from the line between two others, or -1 if all are within the tolerance. */
  #furthest(from: number, to: number): number {
    const times = this.#times;
    const values = this.#values;
    const slope = (values[to] - values[from]) / (times[to] - times[from]);
    let worst = this.#tolerance;
    let worstAt = -1;
    for (let i = from + 1; i < to; i++) {
      const error = Math.abs(values[from] + slope * (times[i] - times[from]) - values[i]);
      if (error > worst) {
        worst = error;
        worstAt = i;
      }
    }
    return worstAt;
  }

  #emit(at: number): void {
    const { times, values } = this.#curve;
    const value = this.#values[at];
    // A flat stretch that spans several windows still needs only its two ends.
    if (values.at(-1) === value && values.at(-2) === value) {
      times[times.length - 1] = this.#times[at];
    } else {
      times.push(this.#times[at]);
      values.push(value);
    }
  }
}

export function thinCurve({ times, values }: Curve, tolerance: number, keepClosures: boolean): Curve {
  const thinner = new Thinner(tolerance, keepClosures);
  for (let i = 0; i < times.length; i++) thinner.push(times[i], values[i]);
  return thinner.finish();
}
