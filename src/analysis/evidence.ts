import { SIL, SOUND_COUNT } from '../core/visemes.js';

/** Analysis runs at this sample rate, and steps by one hop, 100 times a second. */
export const MODEL_RATE = 16000;
export const HOP = 160;
export const HOP_RATE = 100;
export const HOP_MS = 10;
/** Samples that Web Audio renders at a time. */
export const QUANTUM = 128;
/** Width of the network's input. */
export const INPUTS = 88;

/** Head k of the network speaks of the moment `HEAD_DELAYS[k]` hops ago. */
export const HEAD_DELAYS: readonly number[] = [0, 1, 2, 3, 5, 8, 12];
export const LAST_DELAY = 12;

/** One moment's evidence is the chance of each viseme, the parts of those that are a schwa and an L, and its level in dBFS. */
export const LEVEL = SOUND_COUNT;
export const MOMENT = SOUND_COUNT + 1;
/** The level of an input that is muted or absent. */
export const DEAD_DB = -100;
/** The chance of silence from which a moment is taken to hold no speech. */
export const SURE_SILENCE = 0.9;

/** The blender is shown this many moments: the present, then the future. */
export const WINDOW = 10;
/** With this many hops in hand, every moment of the window has its final estimate. */
export const FULL_LOOK_AHEAD = LAST_DELAY + WINDOW - 1;
/** Where the tape reaches so far, the blender is also told whether there is speech this many hops ahead. */
export const FORESIGHT = FULL_LOOK_AHEAD - 2;
/** Hops that listening waits before it shows a moment, unless `lagMs` says otherwise. */
export const LIVE_LOOK_AHEAD = 2;
/** A B often shows only in the vowel after it. Lips that shut this many hops late still look right. */
export const HINDSIGHT = 3;

const CAPACITY = 128;

/** The latest and best estimate of each recent moment. */
export class EvidenceTape {
  readonly values = new Float32Array(CAPACITY * MOMENT);
  /** How many moments were ever appended. */
  length = 0;

  offsetOf(moment: number): number {
    return (moment % CAPACITY) * MOMENT;
  }

  /** Appends dead silence, and returns its offset for the caller to write over. */
  append(): number {
    const offset = this.offsetOf(this.length++);
    writeSilence(this.values, offset);
    return offset;
  }

  /** Copies the window that starts at `first` and returns how many of its moments are known. */
  readWindow(first: number, out: Float32Array | Float64Array, at = 0, most = WINDOW): number {
    const known = Math.max(0, Math.min(most, this.length - first));
    for (let k = 0; k < known; k++, at += MOMENT) {
      if (first + k < 0) writeSilence(out, at);
      else for (let i = 0, from = this.offsetOf(first + k); i < MOMENT; i++) out[at + i] = this.values[from + i];
    }
    return known;
  }

  /** Writes the chance of speech `FORESIGHT` hops after `moment`, or 0 where that is not known yet. */
  readForesight(moment: number, out: Float64Array, at: number): void {
    const ahead = moment + FORESIGHT;
    out[at] = ahead >= 0 && ahead < this.length ? 1 - this.values[this.offsetOf(ahead) + SIL] : 0;
  }
}

export function writeSilence(out: Float32Array | Float64Array, at: number): void {
  for (let i = 0; i < SOUND_COUNT; i++) out[at + i] = 0;
  out[at + SIL] = 1;
  out[at + LEVEL] = DEAD_DB;
}

/** Turns the variance at `at` into a level, in place. */
export function toDecibels(values: Float32Array, at: number): void {
  values[at] = values[at] > 1e-10 ? 10 * Math.log10(values[at]) : DEAD_DB;
}
