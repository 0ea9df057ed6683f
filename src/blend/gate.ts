import { HOP_MS, LEVEL, MOMENT, writeSilence } from '../analysis/evidence.js';
import { Packet } from '../analysis/packet.js';
import type { BlenderTuning } from './tuning.js';

/** The rule `gate`: speech that never reaches the user's level is someone else's. */
export class Gate {
  /** In dBFS. */
  threshold = Number.NEGATIVE_INFINITY;
  #openMs = 0;

  /** While shut, turns the packet's evidence into silence, and leaves its levels. */
  step(packet: Float64Array, tuning: BlenderTuning): void {
    const end = Packet.window + packet[Packet.known] * MOMENT;
    this.#openMs = Math.max(0, this.#openMs - HOP_MS);
    for (let at = Packet.window; at < end; at += MOMENT) {
      if (packet[at + LEVEL] >= this.threshold) this.#openMs = tuning.gate.holdMs;
    }
    if (this.#openMs > 0) return;
    packet[Packet.hindsight] = packet[Packet.foresight] = 0;
    for (let at = Packet.window; at < end; at += MOMENT) {
      const level = packet[at + LEVEL];
      writeSilence(packet, at);
      packet[at + LEVEL] = level;
    }
  }
}
