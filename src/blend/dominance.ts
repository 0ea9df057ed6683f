import { HOP_MS, MOMENT } from '../analysis/evidence.js';
import { Packet } from '../analysis/packet.js';
import { VISEME_COUNT } from '../core/visemes.js';
import { type BlenderTuning, shapeOf } from './tuning.js';

/**
 * Cohen and Massaro's model. Each viseme at each moment c is a target with dominance
 * α·p^sharpness·exp(-θ|t - c|), and a viseme's weight is its share of all dominance.
 * The past is one running sum per viseme, so a step costs the same however long the speech.
 */
export class Dominance {
  readonly weights = new Float64Array(VISEME_COUNT);
  readonly #past = new Float64Array(VISEME_COUNT);
  readonly #strength = new Float64Array(VISEME_COUNT);
  readonly #fadeIn = new Float64Array(VISEME_COUNT);
  readonly #fadeOut = new Float64Array(VISEME_COUNT);
  #sharpness = 1;

  /** `stretch` multiplies every lead-in and lead-out. */
  configure(tuning: BlenderTuning, stretch: number): void {
    this.#sharpness = tuning.sharpness.power;
    for (let v = 0; v < VISEME_COUNT; v++) {
      const { strength, leadInMs, leadOutMs } = shapeOf(tuning, v);
      this.#strength[v] = strength;
      this.#fadeIn[v] = Math.exp(-HOP_MS / (leadInMs * stretch));
      this.#fadeOut[v] = Math.exp(-HOP_MS / (leadOutMs * stretch));
    }
  }

  step(packet: Float64Array): void {
    const { weights } = this;
    const known = packet[Packet.known];
    let total = 0;
    for (let v = 0; v < VISEME_COUNT; v++) {
      let future = 0;
      let present = 0;
      for (let k = known - 1; k >= 0; k--) {
        const chance = packet[Packet.window + k * MOMENT + v];
        future = (future + present) * this.#fadeIn[v];
        // Most visemes are out of the question at any moment, and powers are slow.
        present = chance > 1e-3 ? chance ** this.#sharpness : 1e-9;
      }
      this.#past[v] = this.#past[v] * this.#fadeOut[v] + present;
      weights[v] = this.#strength[v] * (this.#past[v] + future);
      total += weights[v];
    }
    for (let v = 0; v < VISEME_COUNT; v++) weights[v] /= total;
  }
}
