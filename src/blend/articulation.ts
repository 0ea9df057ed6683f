import { HOP_MS, LEVEL, MOMENT, WINDOW } from '../analysis/evidence.js';
import { Packet } from '../analysis/packet.js';
import { AA, DD, FF, LATERAL, NN, PP, SCHWA, SOUND_COUNT, TH, VISEME_COUNT, VISEMES } from '../core/visemes.js';
import type { MotionTuning, Sound } from './motion-tuning.js';

/** What is blended. Rounding and spreading work against each other, so they are one signed width. */
export const Lane = { jaw: 0, opening: 1, width: 2, contact: 3, bite: 4, tongueTip: 5, tongueOut: 6 } as const;
export const LANES = 7;

/** In the order of a moment's evidence. */
const SOUNDS: readonly Sound[] = [...VISEMES, 'schwa', 'L'];
/** A sound's row has a pull (its target times its say) and a say, for the jaw, the opening and the width. */
const ROW = 6;
/** T, D and N lift the tongue behind nearly shut teeth. Only L shows it whole. */
const HIDDEN_TIP = 0.4;
const NEGLIGIBLE = 5e-3;
/** How many hops of vowels make the speaker's usual level, and how far below and above it stress counts. */
const USUAL_HOPS = 80;
const [WEAKEST_DB, STRONGEST_DB] = [-12, 6];

export const timingOf = (tuning: MotionTuning, lane: number) =>
  [tuning.jaw, tuning.opening, tuning.width][lane] ?? tuning.gestures;

/**
 * Cohen and Massaro's model, with a dominance for each articulator: a T has a say on the jaw and almost none on
 * rounding, so its neighbours' rounding shows through it. The past is two running sums for each lane.
 */
export class Articulation {
  /** The blend of each lane at the last packet's moment. */
  readonly values = new Float64Array(LANES);

  readonly #rows = new Float64Array(SOUND_COUNT * ROW);
  /** By moment of the window, then lane. */
  readonly #nearness = new Float64Array(WINDOW * LANES);
  readonly #fade = new Float64Array(LANES);
  readonly #stressPerDb = new Float64Array(2);
  // Each has a pull and a say for every lane.
  readonly #moment = new Float64Array(2 * LANES);
  readonly #past = new Float64Array(2 * LANES);
  readonly #total = new Float64Array(2 * LANES);
  /** The vowels' levels in dB, as a weighted sum and the sum of the weights. */
  readonly #usual = new Float64Array(2);

  /** `stretch` multiplies every lead-in and lead-out. */
  configure(tuning: MotionTuning, stretch: number): void {
    this.#rows.set(SOUNDS.flatMap((name) => tuning.targets[name].map((x, i, row) => (i % 2 ? x : x * row[i + 1]))));
    for (let lane = 0; lane < LANES; lane++) {
      const { aheadMs, leadInMs, leadOutMs } = timingOf(tuning, lane);
      this.#fade[lane] = Math.exp(-HOP_MS / (leadOutMs * stretch));
      for (let k = 0; k < WINDOW; k++) {
        const after = (k * HOP_MS - aheadMs) / stretch;
        this.#nearness[k * LANES + lane] = Math.exp(after > 0 ? -after / leadInMs : after / leadOutMs);
      }
    }
    this.#stressPerDb.set([tuning.stress.jawPerDb, tuning.stress.openingPerDb]);
  }

  reset(): void {
    this.#past.fill(0);
    this.#usual.fill(0);
  }

  step(packet: Float64Array): void {
    const moment = this.#moment;
    const past = this.#past;
    const total = this.#total;
    const nearness = this.#nearness;
    const known = packet[Packet.known] | 0;
    this.#learnUsualLevel(packet);
    this.#weigh(packet, Packet.window);
    for (let i = 0; i < 2 * LANES; i++)
      total[i] = past[i] = past[i] * this.#fade[i >> 1] + moment[i] * nearness[i >> 1];
    for (let k = 1; k < known; k++) {
      this.#weigh(packet, Packet.window + k * MOMENT);
      for (let i = 0; i < 2 * LANES; i++) total[i] += moment[i] * nearness[k * LANES + (i >> 1)];
    }
    for (let lane = 0; lane < LANES; lane++) this.values[lane] = total[2 * lane] / (total[2 * lane + 1] + 1e-12);
  }

  #learnUsualLevel(packet: Float64Array): void {
    const usual = this.#usual;
    let vowel = 0;
    for (let v = AA; v < VISEME_COUNT; v++) vowel += packet[Packet.window + v];
    vowel *= vowel;
    usual[0] += vowel * (packet[Packet.window + LEVEL] - usual[0] / USUAL_HOPS);
    usual[1] += vowel * (1 - usual[1] / USUAL_HOPS);
  }

  /** Works out the pulls and says of the moment at `at`. */
  #weigh(packet: Float64Array, at: number): void {
    const moment = this.#moment;
    const rows = this.#rows;
    const usual = this.#usual;
    // With little heard yet, every vowel is taken as usual.
    const excess = (packet[at + LEVEL] * usual[1] - usual[0]) / (usual[1] + 3);
    const stressDb = Math.max(WEAKEST_DB, Math.min(STRONGEST_DB, excess));
    const jawStress = 1 + stressDb * this.#stressPerDb[0];
    const openingStress = 1 + stressDb * this.#stressPerDb[1];
    let jaw = 0;
    let jawSay = 0;
    let opening = 0;
    let openingSay = 0;
    let width = 0;
    let widthSay = 0;
    let heard = 0;
    for (let sound = 0, row = 0; sound < SOUND_COUNT; sound++, row += ROW) {
      let chance = packet[at + sound];
      if (!(chance > NEGLIGIBLE)) continue;
      if (sound === AA || sound === DD) chance = Math.max(0, chance - packet[at + (sound === AA ? SCHWA : LATERAL)]);
      const isVowel = sound >= AA && sound !== LATERAL;
      heard += chance;
      jaw += chance * rows[row] * (isVowel ? jawStress : 1);
      jawSay += chance * rows[row + 1];
      opening += chance * rows[row + 2] * (isVowel ? openingStress : 1);
      openingSay += chance * rows[row + 3];
      width += chance * rows[row + 4];
      widthSay += chance * rows[row + 5];
    }
    moment[2 * Lane.jaw] = jaw;
    moment[2 * Lane.jaw + 1] = jawSay;
    moment[2 * Lane.opening] = opening;
    moment[2 * Lane.opening + 1] = openingSay;
    moment[2 * Lane.width] = width;
    moment[2 * Lane.width + 1] = widthSay;
    // Every sound has an equal say in the gestures, and only its own sounds ask for one.
    moment[2 * Lane.contact] = packet[at + PP];
    moment[2 * Lane.bite] = packet[at + FF];
    moment[2 * Lane.tongueTip] =
      HIDDEN_TIP * (packet[at + DD] + packet[at + NN]) + (1 - HIDDEN_TIP) * packet[at + LATERAL];
    moment[2 * Lane.tongueOut] = packet[at + TH];
    for (let lane = Lane.contact; lane < LANES; lane++) moment[2 * lane + 1] = heard;
  }
}
