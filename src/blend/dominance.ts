import { HOP_MS, MOMENT, WINDOW } from '../analysis/evidence.js';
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
  /** The last window's chances and their powers, by viseme. When looking ahead, the next has the same ones a moment on. */
  readonly #chances = new Float64Array(VISEME_COUNT * WINDOW + 1);
  readonly #powers = new Float64Array(VISEME_COUNT * WINDOW + 1);
  #sharpness = 1;

  /** `stretch` multiplies every lead-in and lead-out. */
  configure(tuning: BlenderTuning, stretch: number): void {
    this.#sharpness = tuning.sharpness.power;
    this.#chances.fill(0);
    for (let v = 0; v < VISEME_COUNT; v++) {
      const { strength, leadInMs, leadOutMs } = shapeOf(tuning, v);
      this.#strength[v] = strength;
      this.#fadeIn[v] = Math.exp(-HOP_MS / (leadInMs * stretch));
      this.#fadeOut[v] = Math.exp(-HOP_MS / (leadOutMs * stretch));
    }
  }

  step(packet: Float64Array): void {
    const { weights } = this;
    const known = packet[Packet.known] | 0;
    const chances = this.#chances;
    const powers = this.#powers;
    let total = 0;
    for (let v = 0, first = 0; v < VISEME_COUNT; v++, first += WINDOW) {
      for (let k = 0, at = first; k < known; k++, at++) {
        const chance = packet[Packet.window + k * MOMENT + v];
        // Most visemes are out of the question at any moment, and powers are slow.
        powers[at] = chance > 1e-3 ? (chance === chances[at + 1] ? powers[at + 1] : chance ** this.#sharpness) : 1e-9;
        chances[at] = chance;
      }
      const fadeIn = this.#fadeIn[v];
      let future = 0;
      for (let k = known - 1; k > 0; k--) future = (future + powers[first + k]) * fadeIn;
      this.#past[v] = this.#past[v] * this.#fadeOut[v] + powers[first];
      weights[v] = this.#strength[v] * (this.#past[v] + future);
      total += weights[v];
    }
    for (let v = 0; v < VISEME_COUNT; v++) weights[v] /= total;
  }
}
