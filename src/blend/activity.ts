import { DEAD_DB, HOP_MS, LEVEL, MOMENT } from '../analysis/evidence.js';
import { Packet, PacketKind } from '../analysis/packet.js';
import { SIL } from '../core/visemes.js';
import type { BlenderTuning } from './tuning.js';

/** The share of the release that the shortest blip gets. */
const BLIP_RELEASE = 0.25;

/** The rules `onset`, `release`, `blip` and `readiness`: whether there is speech, and how far from rest it holds the mouth. */
export class Activity {
  /** 1 in speech, 0 at rest. */
  reach = 0;
  /** How surely there is speech now or just ahead. */
  drive = 0;
  speaking = false;
  /** Progress of the release, from 0 to 1. */
  #released = 1;
  #spokenMs = 0;

  /** `weights` are the dominance weights of this packet's moment. */
  step(packet: Float64Array, weights: Float64Array, tuning: BlenderTuning): void {
    const { onset, release, blip } = tuning;
    const halted = packet[Packet.kind] === PacketKind.halt;
    const speech = halted ? 0 : 1 - weights[SIL];
    if (speech > (this.speaking ? onset.goOnAt : onset.startAt)) {
      this.#released = 0;
      this.#spokenMs = Math.min(blip.shorterThanMs, this.#spokenMs + HOP_MS);
    } else {
      const whole = packet[Packet.window + LEVEL] <= DEAD_DB ? release.mutedMs : release.pauseMs;
      const earned = BLIP_RELEASE + ((1 - BLIP_RELEASE) * this.#spokenMs) / blip.shorterThanMs;
      this.#released = Math.min(1, this.#released + HOP_MS / (halted ? release.haltMs : whole * earned));
      if (this.#released === 1) this.#spokenMs = 0;
    }
    this.speaking = this.#released < 1;

    let ready = 0;
    for (let k = 0; k < packet[Packet.known] && k * HOP_MS < tuning.readiness.leadMs; k++) {
      const sure = (1 - packet[Packet.window + k * MOMENT + SIL] - onset.goOnAt) / (1 - onset.goOnAt);
      const near = 1 - (k * HOP_MS) / tuning.readiness.leadMs;
      ready = Math.max(ready, sure * near * near);
    }
    // Relax by a third straight away, linger, then shut.
    const x = this.#released;
    const lingering = (1 - x * x * x * x) * (0.55 + 0.45 * (1 - x) * (1 - x) * (1 - x));
    this.reach = Math.max(lingering, ready);
    this.drive = this.speaking || ready > 0 ? Math.max(speech, ready) : 0;
  }
}
