import { ARTICULATOR_COUNT, BITE, CONTACT } from '../../core/articulators.js';
import type { MouthPose } from '../../core/pose.js';
import { FF, PP, VISEME_COUNT } from '../../core/visemes.js';
import { NearestMix } from './nearest-mix.js';
import { ShownMouth } from './shown-mouth.js';
import { redrawTongue } from './tongue-drawing.js';

/** One channel of a rig, with its tuning worked in. */
export interface MixedChannel {
  /** What each viseme adds at full weight, unless none does. */
  readonly byViseme: Float64Array | undefined;
  /** The same for each articulator, before `gain`. */
  readonly byArticulator: Float64Array | undefined;
  readonly gain: number;
  readonly offset: number;
  readonly min: number;
  readonly max: number;
  /** The index of the channel that this one works against, or -1. */
  readonly undoes: number;
}

export interface MixerPlan {
  readonly channels: readonly MixedChannel[];
  /** The tuning's gain for each viseme. */
  readonly visemeGains: Float64Array;
  /** The visemes that have a true shape on this face. Drawings have none, as they cannot be mixed. */
  readonly sculpted: readonly number[] | undefined;
  readonly drawsTongue: boolean;
}

/** Works out each channel from a pose: from the articulators where it has weights for them, else from visemes. */
export class ChannelMixer {
  readonly #plan: MixerPlan;
  readonly #shown = new ShownMouth();
  readonly #nearest: NearestMix | undefined;
  /** The tuned articulators, for channels whose visemes take over in the crisp style, and for those with none. */
  readonly #followed = new Float64Array(ARTICULATOR_COUNT);
  readonly #always = new Float64Array(ARTICULATOR_COUNT);
  /** Each channel before its gain and limits. */
  readonly #untuned: Float64Array;

  constructor(plan: MixerPlan) {
    const needsMix = plan.channels.some(({ byViseme, byArticulator }) => byViseme && !byArticulator);
    this.#plan = plan;
    this.#nearest = plan.sculpted && needsMix ? new NearestMix(plan.sculpted) : undefined;
    this.#untuned = new Float64Array(plan.channels.length);
  }

  mix(pose: MouthPose, values: Float32Array): void {
    const { channels } = this.#plan;
    const shown = this.#shown;
    shown.read(pose);
    this.#nearest?.solve(shown);
    if (this.#plan.drawsTongue) redrawTongue(shown);
    this.#tune();
    const follows = shown.coarticulation;
    for (let c = 0; c < channels.length; c++) {
      const { byViseme, byArticulator, gain, offset, min, max } = channels[c];
      let value = 0;
      let untuned = 0;
      if (byArticulator) {
        const inputs = byViseme ? this.#followed : this.#always;
        for (let a = 0; a < ARTICULATOR_COUNT; a++) untuned += byArticulator[a] * inputs[a];
        // Clamped first, or what lies below the least would eat into the visemes' part.
        value = Math.max(untuned * gain, Math.min(0, min - offset));
      }
      const share = byArticulator ? 1 - follows : 1;
      if (byViseme && share > 0) {
        const weights = byArticulator || !this.#nearest ? shown.visemes : this.#nearest.weights;
        for (let v = 0; v < VISEME_COUNT; v++) value += share * byViseme[v] * weights[v];
      }
      this.#untuned[c] = untuned;
      values[c] = Math.max(min, Math.min(max, offset + value));
    }
    // A jaw that was tuned smaller needs less closing, or the lips would pass through each other.
    for (let c = 0; c < channels.length; c++) {
      const { undoes, min, max } = channels[c];
      if (undoes < 0 || !(this.#untuned[undoes] > 0)) continue;
      values[c] = Math.max(min, Math.min(max, (values[c] * values[undoes] * follows) / this.#untuned[undoes]));
    }
  }

  /** A viseme's gain scales the articulators for as long as that viseme is heard. */
  #tune(): void {
    const { visemes, mouth, plain, coarticulation } = this.#shown;
    const gains = this.#plan.visemeGains;
    let heard = 1e-3;
    let gained = 1e-3;
    for (let v = FF + 1; v < VISEME_COUNT; v++) {
      heard += visemes[v];
      gained += visemes[v] * gains[v];
    }
    const closed = visemes[PP] + visemes[FF];
    for (let a = 0; a < ARTICULATOR_COUNT; a++) {
      const gain = a === CONTACT ? gains[PP] : a === BITE ? gains[FF] : (gained + closed) / (heard + closed);
      this.#followed[a] = gain * mouth[a] * coarticulation;
      this.#always[a] = this.#followed[a] + gain * plain[a] * (1 - coarticulation);
    }
  }
}
