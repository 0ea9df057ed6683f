import { FORESIGHT, HOP_MS } from '../analysis/evidence.js';
import { Packet, PacketKind } from '../analysis/packet.js';
import {
  ARTICULATOR_COUNT,
  BITE,
  CONTACT,
  JAW,
  OPENING,
  ROUNDING,
  SPREADING,
  TONGUE_OUT,
  TONGUE_TIP,
} from '../core/articulators.js';
import { AA, FF, PP, SIL } from '../core/visemes.js';
import { Articulation, LANES, Lane, timingOf } from './articulation.js';
import { SEALED } from './closure.js';
import type { MotionTuning } from './motion-tuning.js';
import { type BlendSettings, STYLES } from './options.js';

/** The share of the opening that the jaw's dial moves. The lips' dial moves the rest. */
const JAW_SHARE = 0.7;
/** The most that a biting mouth opens, and the shares of FF between which a bite forms. */
const BITE_OPENING = 0.12;
const [BITE_FROM, BITE_WHOLE] = [0.15, 0.7];
/** The visemes' PP or FF counts as a closure from this weight on. */
const COMMITTED = 0.45;
/** Lips take three hops to meet or part, however late the closure was heard. */
const CONTACT_STEP = 0.34;
/** The lips part for speech that is this sure to come, and take five hops to do it. */
const SURE_TO_COME = 0.9;
const BREATH_STEP = 0.2;
/** Below this reach the mouth is drawn to rest, so that it gets there with the visemes. */
const LAST_REACH = 0.25;

/** What the visemes' blend has decided for the same moment. */
export interface VisemeLead {
  readonly weights: Float64Array;
  /** 1 in speech, 0 at rest. */
  readonly reach: number;
}

/** Turns each packet into articulators: the dominance blend, then the style's size, inertia and whole closures. */
export class MouthMover {
  /** In the order of `ARTICULATORS`. */
  readonly mouth = new Float64Array(ARTICULATOR_COUNT);

  readonly #articulation = new Articulation();
  readonly #gains = new Float64Array(LANES);
  readonly #follow = new Float64Array(LANES);
  /** Two equal lags in a row, which is a critically damped mass. */
  readonly #pushed = new Float64Array(LANES);
  readonly #moved = new Float64Array(LANES);
  #tuning: MotionTuning;
  /** Hops until the last speech that was foreseen, and how far the lips have parted for it. */
  #hopsToSpeech = 0;
  #breath = 0;

  constructor(settings: BlendSettings, tuning: MotionTuning) {
    this.#tuning = tuning;
    this.configure(settings, tuning);
  }

  configure({ style, intensity, gains, smoothness }: BlendSettings, tuning: MotionTuning): void {
    const look = STYLES[style];
    const stretch = look.stretch * 3 ** (smoothness - 0.5);
    const [jaw, lips] = [intensity * gains.jaw * look.jaw, intensity * gains.lips * look.lips];
    const tongue = intensity * gains.tongue;
    this.#tuning = tuning;
    this.#articulation.configure(tuning, stretch);
    this.#gains.set([jaw, JAW_SHARE * jaw + (1 - JAW_SHARE) * lips, lips, 1, 1, tongue, tongue]);
    for (let lane = 0; lane < LANES; lane++) {
      this.#follow[lane] = HOP_MS / (HOP_MS + timingOf(tuning, lane).inertiaMs * stretch);
    }
  }

  reset(): void {
    this.#articulation.reset();
    this.#hopsToSpeech = this.#breath = 0;
    this.mouth.fill(0);
    this.#pushed.fill(0);
    this.#moved.fill(0);
  }

  step(packet: Float64Array, lead: VisemeLead): void {
    const { values } = this.#articulation;
    const byLoudness = packet[Packet.kind] === PacketKind.jaw;
    if (byLoudness) {
      const widest = this.#tuning.targets.aa;
      values.fill(0);
      values[Lane.jaw] = widest[2 * Lane.jaw] * packet[Packet.window + AA];
      values[Lane.opening] = widest[2 * Lane.opening] * packet[Packet.window + AA];
    } else this.#articulation.step(packet);

    const reach = byLoudness ? 1 : lead.reach;
    for (let lane = 0; lane < LANES; lane++) values[lane] *= reach;
    this.#breathe(packet, values);
    const last = Math.min(1, reach / LAST_REACH + this.#breath);
    for (let lane = 0; lane < LANES; lane++) {
      const target = values[lane] * this.#gains[lane];
      this.#pushed[lane] += (target - this.#pushed[lane]) * this.#follow[lane];
      this.#moved[lane] += (this.#pushed[lane] - this.#moved[lane]) * this.#follow[lane];
      if (Math.abs(this.#pushed[lane]) + Math.abs(this.#moved[lane]) < 1e-4) this.#pushed[lane] = this.#moved[lane] = 0;
      values[lane] = Math.max(-1, Math.min(1, this.#moved[lane] * last));
    }
    this.#close(values, lead.weights);
  }

  #breathe(packet: Float64Array, values: Float64Array): void {
    if (packet[Packet.kind] !== PacketKind.speech) this.#hopsToSpeech = 0;
    else this.#hopsToSpeech = packet[Packet.foresight] > SURE_TO_COME ? FORESIGHT : Math.max(0, this.#hopsToSpeech - 1);
    this.#breath = Math.max(0, Math.min(1, this.#breath + (this.#hopsToSpeech > 0 ? BREATH_STEP : -BREATH_STEP)));
    const share = this.#breath * packet[Packet.window + SIL];
    values[Lane.jaw] += share * this.#tuning.breath.jaw;
    values[Lane.opening] += share * this.#tuning.breath.opening;
  }

  /** A closure is whole or it is not seen, so these rise more steeply than their share, and whenever the visemes seal. */
  #close(values: Float64Array, weights: Float64Array): void {
    const { mouth } = this;
    const { from, whole } = this.#tuning.contact;
    const touch = Math.max(
      (values[Lane.contact] - from) / (whole - from),
      (weights[PP] - COMMITTED) / (SEALED - COMMITTED),
    );
    const bite = Math.max(
      (values[Lane.bite] - BITE_FROM) / (BITE_WHOLE - BITE_FROM),
      (weights[FF] - COMMITTED) / (SEALED - COMMITTED),
    );
    mouth[CONTACT] += Math.max(-CONTACT_STEP, Math.min(CONTACT_STEP, Math.max(0, Math.min(1, touch)) - mouth[CONTACT]));
    mouth[BITE] = Math.max(0, Math.min(1, bite)) * (1 - mouth[CONTACT]);
    const opening = Math.max(0, values[Lane.opening]);
    mouth[OPENING] = (opening - mouth[BITE] * Math.max(0, opening - BITE_OPENING)) * (1 - mouth[CONTACT]);
    mouth[JAW] = Math.max(0, values[Lane.jaw]);
    mouth[ROUNDING] = Math.max(0, -values[Lane.width]);
    mouth[SPREADING] = Math.max(0, values[Lane.width]);
    mouth[TONGUE_TIP] = values[Lane.tongueTip];
    mouth[TONGUE_OUT] = values[Lane.tongueOut];
  }
}
