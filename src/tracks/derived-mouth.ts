import { FORESIGHT, HOP_RATE, LEVEL, MOMENT, WINDOW } from '../analysis/evidence.js';
import { createPacket, Packet } from '../analysis/packet.js';
import { MODES } from '../blend/modes.js';
import { MouthMover } from '../blend/mouth-mover.js';
import { resolveBlend, type Style } from '../blend/options.js';
import { ARTICULATOR_COUNT } from '../core/articulators.js';
import { ANY_FRACTION } from '../core/units.js';
import { DD, LATERAL, NN, SIL, VISEME_COUNT } from '../core/visemes.js';
import { CurveSet } from './curve-set.js';
import type { Curve } from './track.js';

/** Hops made at a time, and hops run before them, after which the mover has forgotten how it started. */
const BLOCK = 200;
const WARM_UP = 50;
/** Visemes that sum to this much are speech at its full reach, and the reach falls by at most this in a hop. */
const FULL_SPEECH = 0.6;
const REACH_FALL = 0.15;
const STEADY_DB = -20;

/**
 * Articulators for a track that has only visemes or cues, from the mover that live speech uses. They are made a
 * block at a time as they are read, so a long track opens at once and gives the same values in any order.
 */
export class DerivedMouth {
  readonly #visemes: CurveSet;
  /** The same curves, read further ahead. */
  readonly #coming: CurveSet;
  readonly #mover: MouthMover;
  readonly #drawn: boolean;
  readonly #packet = createPacket();
  readonly #lead = { weights: this.#packet.subarray(Packet.window), reach: ANY_FRACTION };
  readonly #clock = new Float64Array(1);
  readonly #hops = new Float64Array((BLOCK + 1) * ARTICULATOR_COUNT);
  readonly #values = new Float64Array(ARTICULATOR_COUNT);
  #block = -1;

  /** In cues that are `drawn`, `nn` stands for the drawing of an L. */
  constructor(visemes: readonly (Curve | undefined)[], style: Style, drawn: boolean) {
    this.#visemes = new CurveSet(visemes);
    this.#coming = new CurveSet(visemes);
    this.#mover = new MouthMover(resolveBlend({ style }), MODES.lookingAhead.motion);
    this.#drawn = drawn;
    this.#packet[Packet.known] = WINDOW;
  }

  read(clock: Float64Array): Float64Array {
    const hop = Math.max(0, clock[0] * HOP_RATE);
    const block = Math.floor(hop / BLOCK);
    if (block !== this.#block) this.#make(block);
    const whole = Math.floor(hop);
    const at = (whole - block * BLOCK) * ARTICULATOR_COUNT;
    for (let a = 0; a < ARTICULATOR_COUNT; a++) {
      const from = this.#hops[at + a];
      this.#values[a] = from + (hop - whole) * (this.#hops[at + ARTICULATOR_COUNT + a] - from);
    }
    return this.#values;
  }

  #make(block: number): void {
    const packet = this.#packet;
    const lead = this.#lead;
    this.#block = block;
    this.#mover.reset();
    lead.reach = 0;
    for (let hop = -WARM_UP - WINDOW; hop <= BLOCK; hop++) {
      this.#clock[0] = (block * BLOCK + hop + WINDOW - 1) / HOP_RATE;
      this.#slideWindow();
      if (hop < -WARM_UP) continue;
      this.#clock[0] = (block * BLOCK + hop + FORESIGHT) / HOP_RATE;
      const coming = this.#coming.read(this.#clock);
      packet[Packet.foresight] = 0;
      for (let v = SIL + 1; v < VISEME_COUNT; v++) packet[Packet.foresight] += coming[v];
      lead.reach -= REACH_FALL;
      for (let k = 0; k < WINDOW; k++) {
        const speech = Math.min(1, (1 - packet[Packet.window + k * MOMENT + SIL]) / FULL_SPEECH);
        lead.reach = Math.max(lead.reach, speech * (1 - k / WINDOW) ** 2, 0);
      }
      this.#mover.step(packet, lead);
      if (hop >= 0) this.#hops.set(this.#mover.mouth, hop * ARTICULATOR_COUNT);
    }
  }

  /** Drops the window's first moment, and reads its new last one. */
  #slideWindow(): void {
    const packet = this.#packet;
    const at = packet.length - MOMENT;
    const weights = this.#visemes.read(this.#clock);
    packet.copyWithin(Packet.window, Packet.window + MOMENT);
    let speech = 0;
    for (let v = SIL + 1; v < VISEME_COUNT; v++) {
      packet[at + v] = weights[v];
      speech += weights[v];
    }
    packet[at + SIL] = Math.max(0, 1 - speech);
    packet[at + LEVEL] = STEADY_DB;
    if (!this.#drawn) return;
    packet[at + LATERAL] = weights[NN];
    packet[at + DD] += weights[NN];
    packet[at + NN] = 0;
  }
}
