import { DEAD_DB, HOP_RATE, LEVEL, MOMENT } from '../analysis/evidence.js';
import { Packet } from '../analysis/packet.js';
import { AA, VISEME_COUNT } from '../core/visemes.js';
import type { Activity } from './activity.js';
import type { BlenderTuning } from './tuning.js';

/** Shares of the way that are gone in a hop: by a stale peak, and by the effort as it rises and falls. */
const [STALE_FALL, RISE, FALL] = [0.04, 0.6, 0.2];
const HOPS_HEARD = 3;

/** The rules `effort` and `stalePeak`. Loudness counts against the speaker's own peak, so gain does not matter. */
export class Effort {
  /** What is left of the shape's weights, as its vowels are soft. */
  share = 1;
  #peakDb = DEAD_DB + 0.5;
  #effort = 1;

  step(packet: Float64Array, shape: Float64Array, activity: Activity, { effort, stalePeak }: BlenderTuning): void {
    let db = DEAD_DB;
    for (let k = Math.min(HOPS_HEARD, packet[Packet.known]) - 1; k >= 0; k--) {
      db = Math.max(db, packet[Packet.window + k * MOMENT + LEVEL]);
    }
    let vowels = 0;
    for (let v = AA; v < VISEME_COUNT; v++) vowels += shape[v];
    const stale = Math.max(0, this.#peakDb - db - stalePeak.belowDb) * vowels * activity.drive;
    const fallen = this.#peakDb - effort.peakFallDbPerSecond / HOP_RATE - STALE_FALL * stale;
    this.#peakDb = Math.max(activity.speaking ? db : DEAD_DB, fallen);
    const wanted = Math.max(effort.softest, Math.min(1, 1 - (this.#peakDb - effort.loudDb - db) * effort.shrinkPerDb));
    this.#effort += (wanted - this.#effort) * (wanted > this.#effort ? RISE : FALL);
    this.share = 1 - (1 - this.#effort) * vowels;
  }
}
