import { HINDSIGHT, HOP_MS, MOMENT } from '../analysis/evidence.js';
import { Packet, PacketKind } from '../analysis/packet.js';
import { FF, NN, PP, SIL } from '../core/visemes.js';
import type { BlenderTuning } from './tuning.js';

/** A closure is whole at this weight. */
export const SEALED = 0.9;
/** Hindsight that comes sooner after a closure speaks of that same one. */
const SAME_CLOSURE_MS = 2 * HINDSIGHT * HOP_MS;

/** The rules `seal`, `sureSeal`, `longNasal`, `faintSeal` and `lateSeal`: when the lips commit to shutting or biting. */
export class Closure {
  /** PP or FF while the lips are committed to it, else SIL. */
  viseme = SIL;
  #sealedMs = 0;
  #openMs = SAME_CLOSURE_MS;
  #nasalMs = 0;

  /** `dominance` is of this packet's moment, and `shown` is the mouth as it stands. */
  step(packet: Float64Array, dominance: Float64Array, shown: Float64Array, speaking: boolean, tuning: BlenderTuning) {
    const { seal, sureSeal, longNasal, faintSeal, lateSeal } = tuning;
    const now = Packet.window;
    const next = packet[Packet.known] > 1 ? now + MOMENT : now;
    this.#nasalMs = dominance[PP] + dominance[NN] > 0.5 ? Math.min(longNasal.afterMs, this.#nasalMs + HOP_MS) : 0;
    this.#openMs = this.viseme === PP ? 0 : Math.min(SAME_CLOSURE_MS, this.#openMs + HOP_MS);

    const sure = packet[now + PP] * packet[next + PP] > sureSeal.at;
    const nasal = this.#nasalMs >= longNasal.afterMs && dominance[PP] > longNasal.sealAt;
    const faint = dominance[PP] > faintSeal.at && packet[next + PP] <= packet[now + PP];
    const late = packet[Packet.hindsight] > lateSeal.at;
    const seals = dominance[PP] > seal.at || sure || nasal || (this.#openMs === SAME_CLOSURE_MS && (faint || late));
    const bites = Math.max(dominance[FF], packet[now + FF] * packet[next + FF]) > seal.biteAt;

    const possible = packet[Packet.kind] === PacketKind.speech;
    const wanted = !possible || !speaking ? SIL : seals ? PP : bites ? FF : SIL;
    if (this.viseme !== SIL && shown[this.viseme] >= SEALED) {
      this.#sealedMs = Math.min(seal.holdMs, this.#sealedMs + HOP_MS);
    }
    if (wanted === this.viseme || (possible && this.viseme !== SIL && this.#sealedMs < seal.holdMs)) return;
    this.viseme = wanted;
    this.#sealedMs = 0;
  }
}
