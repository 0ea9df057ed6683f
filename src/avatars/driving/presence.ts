import { checkRange } from '../../core/checks.js';
import type { Pose } from '../../core/pose.js';
import type { Seconds } from '../../core/units.js';
import { SIL } from '../../core/visemes.js';

const RISE = 0.12;
const FALL = 0.4;

/** Counts time from the deltas given, or else from the wall clock. */
export class Stopwatch {
  time = 0;
  delta = 0;
  #readAt = Number.NaN;

  tick(deltaSeconds: Seconds | undefined): void {
    if (deltaSeconds === undefined) {
      const now = performance.now();
      this.delta = (now - this.#readAt) / 1000 || 0;
      this.#readAt = now;
    } else if (Number.isFinite(deltaSeconds)) this.delta = Math.max(0, deltaSeconds);
    else checkRange('deltaSeconds', deltaSeconds, 0, 60);
    this.time += this.delta;
  }
}

/** How much of the face speech holds: it takes over quickly and lets go slowly. */
export class Presence {
  /** From 0 to 1, reaching both. */
  value = 0;
  #progress = 0;

  advance(pose: Pose, watch: Stopwatch): void {
    const active = pose.speaking || pose.visemes[SIL] < 0.95;
    this.#progress = Math.max(0, Math.min(1, this.#progress + watch.delta / (active ? RISE : -FALL)));
    this.value = this.#progress * this.#progress * (3 - 2 * this.#progress);
  }
}
