import { HOP_MS, LEVEL } from '../analysis/evidence.js';
import { Packet, PacketKind } from '../analysis/packet.js';
import { AA, FF, OPENNESS, PP, SIL, VISEME_COUNT } from '../core/visemes.js';
import { Activity } from './activity.js';
import { Closure } from './closure.js';
import { Dominance } from './dominance.js';
import { Effort } from './effort.js';
import { Gate } from './gate.js';
import type { BlendSettings } from './options.js';
import type { BlenderTuning } from './tuning.js';

/** Turns each packet into viseme weights: dominance first, then the rules that `BlenderTuning` names. */
export class Blender {
  /** Sums to 1. */
  readonly weights = new Float64Array(VISEME_COUNT);
  /** 1 in speech, 0 at rest. */
  reach = 0;
  level = 0;
  speaking = false;

  readonly #gate = new Gate();
  readonly #dominance = new Dominance();
  readonly #activity = new Activity();
  readonly #effort = new Effort();
  readonly #closure = new Closure();
  /** The shape of speech, without rest. It is held through a gap. */
  readonly #shape = new Float64Array(VISEME_COUNT);
  readonly #target = new Float64Array(VISEME_COUNT);
  readonly #gains = new Float64Array(VISEME_COUNT);
  #tuning: BlenderTuning;
  #jawOnly = false;
  #tierFadeMs = 0;

  constructor(settings: BlendSettings, tuning: BlenderTuning) {
    this.weights[SIL] = 1;
    this.#tuning = tuning;
    this.configure(settings, tuning);
  }

  configure({ intensity, gains, smoothness, gate }: BlendSettings, tuning: BlenderTuning): void {
    this.#tuning = tuning;
    this.#gate.threshold = gate;
    this.#dominance.configure(tuning, 3 ** (2 * smoothness - 1));
    this.#gains
      .fill(intensity * gains.lips)
      .fill(intensity * gains.tongue, FF + 1)
      .fill(intensity * gains.jaw, AA);
  }

  step(packet: Float64Array): void {
    const tuning = this.#tuning;
    const activity = this.#activity;
    const { weights: dominance } = this.#dominance;
    this.#followTier(packet);
    this.#gate.step(packet, tuning);
    this.#dominance.step(packet);
    activity.step(packet, dominance, tuning);
    this.speaking = activity.speaking;
    this.reach = activity.reach;
    this.level = Math.max(0, Math.min(1, 1 + packet[Packet.window + LEVEL] / 60));
    this.#followShape();
    this.#effort.step(packet, this.#shape, activity, tuning);
    this.#closure.step(packet, dominance, this.weights, this.speaking, tuning);
    this.#aim(packet);
    this.#move();
  }

  /** The rule `tierFade`. */
  #followTier(packet: Float64Array): void {
    const jawOnly = packet[Packet.kind] === PacketKind.jaw;
    this.#tierFadeMs = packet[Packet.kind] === PacketKind.halt ? 0 : Math.max(0, this.#tierFadeMs - HOP_MS);
    if (jawOnly !== this.#jawOnly && this.speaking && packet[Packet.kind] !== PacketKind.halt) {
      this.#tierFadeMs = this.#tuning.tierFade.lastsMs;
    }
    this.#jawOnly = jawOnly;
  }

  /** With the rule `loyalty`. */
  #followShape(): void {
    const { weights } = this.#dominance;
    const { drive } = this.#activity;
    const rate = this.weights[SIL] > 0.98 && drive > 0 ? 1 : Math.min(1, 4 * drive * drive);
    const shape = this.#shape;
    let leader = PP;
    for (let v = FF; v < VISEME_COUNT; v++) if (this.weights[v] > this.weights[leader]) leader = v;
    const extra = weights[leader] * this.#tuning.loyalty.share;
    const speech = Math.max(1e-12, 1 - weights[SIL] + extra);
    for (let v = PP; v < VISEME_COUNT; v++) {
      shape[v] += rate * ((weights[v] + (v === leader ? extra : 0)) / speech - shape[v]);
    }
  }

  /** With the rule `doubt`. Weight that a gain or a soft voice frees goes to rest. */
  #aim(packet: Float64Array): void {
    const target = this.#target;
    const committed = this.#closure.viseme;
    target.fill(0);
    if (committed !== SIL) target[committed] = 1;
    else if (this.#jawOnly) target[AA] = Math.min(1, packet[Packet.window + AA] * this.#gains[AA]);
    else {
      const size = this.reach * this.#effort.share;
      for (let v = PP; v < VISEME_COUNT; v++) target[v] = this.#shape[v] * size * this.#gains[v];
      target[PP] = Math.min(target[PP], this.#tuning.doubt.highest);
    }
    let total = 0;
    for (let v = PP; v < VISEME_COUNT; v++) total += target[v];
    if (total > 1) for (let v = PP; v < VISEME_COUNT; v++) target[v] /= total;
    target[SIL] = Math.max(0, 1 - total);
  }

  /** Straight towards the target, under the rule `speedLimit`. */
  #move(): void {
    const { weights } = this;
    const { speedLimit, tierFade } = this.#tuning;
    const target = this.#target;
    let opening = 0;
    let largest = 0;
    for (let v = 0; v < VISEME_COUNT; v++) {
      opening += (target[v] - weights[v]) * OPENNESS[v];
      largest = Math.max(largest, Math.abs(target[v] - weights[v]));
    }
    const weightPerHop = this.#tierFadeMs > 0 ? tierFade.weightPerHop : speedLimit.weightPerHop;
    const share = Math.min(1, speedLimit.openingPerHop / Math.abs(opening), weightPerHop / largest);
    for (let v = 0; v < VISEME_COUNT; v++) {
      weights[v] = share === 1 ? target[v] : weights[v] + share * (target[v] - weights[v]);
    }
  }
}
