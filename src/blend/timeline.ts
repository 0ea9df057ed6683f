import { ANY_FRACTION } from '../core/units.js';
import { SIL } from '../core/visemes.js';
import { Frame, TWEENED } from './frame.js';

/** Enough for the longest output latency and offset at 100 Hz. Older frames are overwritten. */
const CAPACITY = 256;
/** When frames stop, the pose is held for this long, as they may only be late, and then eased to rest. */
const HOLD = 0.25;
const EASE = 0.15;
const KEPT = Frame.interval + 1;

/** Recent frames, read at any time: each channel tweens to a frame over exactly that frame's interval. */
export class Timeline {
  /** The moment to read. A field, as an argument would be boxed on every call. */
  time = ANY_FRACTION;
  /** The result of `read`, laid out as a frame. */
  readonly values = new Float64Array(TWEENED + 1);
  readonly #frames = new Float64Array(CAPACITY * KEPT);
  /** Frames ever pushed, counting a first one at rest. */
  #count = 1;

  constructor() {
    this.#frames[SIL] = 1;
    this.#frames[Frame.time] = Number.NEGATIVE_INFINITY;
    this.#frames[Frame.interval] = 1;
  }

  push(frame: Float64Array): void {
    const at = (this.#count++ % CAPACITY) * KEPT;
    for (let i = 0; i < KEPT; i++) this.#frames[at + i] = frame[i];
  }

  read(): void {
    const { time, values } = this;
    const frames = this.#frames;
    const oldest = Math.max(0, this.#count - CAPACITY);
    let index = this.#count - 1;
    while (index > oldest && frames[(index % CAPACITY) * KEPT + Frame.time] > time) index--;
    const to = (index % CAPACITY) * KEPT;
    const from = (Math.max(oldest, index - 1) % CAPACITY) * KEPT;
    const start = frames[to + Frame.time];
    const interval = frames[to + Frame.interval];
    const progress = Math.max(0, Math.min(1, (time - start) / interval));
    // What is left of each frame, after any hold and ease.
    const toLeft = Math.max(0, Math.min(1, 1 - (time - start - interval - HOLD) / EASE));
    const gap = from === to ? 0 : start - frames[from + Frame.time] - frames[from + Frame.interval];
    const fromLeft = Math.max(0, Math.min(1, 1 - (gap - HOLD) / EASE));
    const toShare = progress * toLeft;
    const fromShare = (1 - progress) * fromLeft;
    for (let i = 0; i < TWEENED; i++) values[i] = frames[from + i] * fromShare + frames[to + i] * toShare;
    values[SIL] += Math.max(0, 1 - fromShare - toShare);
    values[Frame.crispness] += Math.max(0, 1 - fromShare - toShare) * frames[to + Frame.crispness];
    values[Frame.speaking] = toLeft > 0 ? frames[to + Frame.speaking] : 0;
  }
}
