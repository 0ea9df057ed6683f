import { ANY_FRACTION } from '../core/units.js';
import { SIL } from '../core/visemes.js';
import { SLACK } from './cadence.js';
import { Frame, TWEENED } from './frame.js';

/** Enough for the longest output latency and offset at 100 Hz. Older frames are overwritten. */
const CAPACITY = 256;
/** When frames stop, the pose is held for this long, as they may only be late, and then eased to rest. */
const HOLD = 0.25;
const EASE = 0.15;
/** Seconds in which frames take over from those that they replace. */
const TAKE_OVER = 0.05;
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
  /** The last frame before those that were replaced. */
  readonly #before = new Float64Array(KEPT);
  #replacedAt = Number.NEGATIVE_INFINITY;

  constructor() {
    this.#frames[SIL] = 1;
    this.#frames[Frame.time] = Number.NEGATIVE_INFINITY;
    this.#frames[Frame.interval] = 1;
  }

  /** A frame replaces any from its time on. The blender had run ahead with those, so it is eased in. */
  push(frame: Float64Array): void {
    const frames = this.#frames;
    const time = frame[Frame.time];
    const count = this.#count;
    while (this.#count > count - CAPACITY / 2 && frames[this.#newest + Frame.time] > time - SLACK) this.#count--;
    if (this.#count < count) {
      for (let i = 0; i < KEPT; i++) this.#before[i] = frames[this.#newest + i];
      this.#replacedAt = time;
    }
    this.#count++;
    const at = this.#newest;
    for (let i = 0; i < KEPT; i++) frames[at + i] = frame[i];
    const held = 1 - (time + frame[Frame.interval] - this.#replacedAt) / TAKE_OVER;
    if (held > 0) for (let i = 0; i < TWEENED; i++) frames[at + i] += held * (this.#before[i] - frame[i]);
  }

  /** Whether, by `time`, the frames have stopped and the pose has eased to rest. */
  get spent(): boolean {
    return (
      this.time > this.#frames[this.#newest + Frame.time] + this.#frames[this.#newest + Frame.interval] + HOLD + EASE
    );
  }

  get #newest(): number {
    return ((this.#count - 1) % CAPACITY) * KEPT;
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
