import { SIL } from '../core/visemes.js';
import { Downmix } from './downmix.js';
import type { Engine } from './engine.js';
import {
  DEAD_DB,
  EvidenceTape,
  HEAD_DELAYS,
  HOP,
  HOP_RATE,
  LAST_DELAY,
  LEVEL,
  MODEL_RATE,
  SURE_SILENCE,
} from './evidence.js';
import { FeatureState, WINDOW_SIZE } from './features.js';
import { JawFollower } from './jaw-follower.js';
import { BLOCK, Resampler } from './resampler.js';
import { RoomTone } from './room-tone.js';

/** Length of the anti-alias filter in 16 kHz samples; it adds half of that, 1 ms, to the lag. */
const FILTER_SPAN = 32;
/** Hops of dead input after which the network is skipped until sound returns. */
const SLEEP_AFTER = 50;
const NEWEST = WINDOW_SIZE - HOP;
/** All jaw voices mix into this one, which stays in the cache. */
const mixed = new Float32Array(BLOCK);

/** Turns one voice's samples into evidence, a moment for every 10 ms counted in samples. */
export class Analyser {
  readonly tape = new EvidenceTape();
  /** The longest delay that is worth refining: nothing reads moments older than this. */
  refineUpTo = LAST_DELAY;
  /** Hops since the input last carried any sound. */
  deadHops = 0;

  readonly #engine: Engine;
  readonly #rate: number;
  readonly #downmix = new Downmix();
  readonly #resampler: Resampler;
  #jaw: JawFollower | undefined;
  readonly #samples = new Float32Array(WINDOW_SIZE);
  readonly #features = new FeatureState();
  readonly #room = new RoomTone();
  readonly #state: Float32Array;
  #resampled = 0;
  /** Input samples of this hop so far, times the hop rate: whole numbers at any sample rate. */
  #progress = 0;
  /** Hops that the network has heard since it last started afresh. */
  #heard = 0;

  constructor(engine: Engine, sampleRate: number) {
    this.#engine = engine;
    this.#rate = sampleRate;
    this.#resampler = new Resampler(engine.resampling, sampleRate, MODEL_RATE, FILTER_SPAN, 'analysis');
    this.#state = engine.network.createState();
  }

  /** Whether it follows loudness alone. */
  get jawOnly(): boolean {
    return this.#jaw !== undefined;
  }

  set jawOnly(jawOnly: boolean) {
    if (jawOnly === this.jawOnly) return;
    this.#jaw = jawOnly ? new JawFollower(this.#rate) : undefined;
    this.#resampler.reset();
    this.#samples.fill(0);
    this.#resampled = Math.floor((this.#progress * HOP) / this.#rate);
  }

  /** Whether the last hop went through the network. */
  get awake(): boolean {
    return this.#heard > 0 && !this.#room.steady;
  }

  /**
   * Takes samples `from` up to `to`, but stops after one that completes a hop, and returns the index
   * reached. No channels means silence.
   */
  push(channels: readonly Float32Array[], from: number, to: number): number {
    const resampler = this.#resampler;
    const jaw = this.#jaw;
    const end = Math.min(to, from + Math.ceil((this.#rate - this.#progress) / HOP_RATE));
    this.#progress += (end - from) * HOP_RATE;
    const completes = this.#progress >= this.#rate;
    let at = from;
    if (jaw && channels.length === 1) {
      jaw.hear(channels[0], from, end);
      at = end;
    }
    while (at < end) {
      const count = Math.min(end - at, jaw ? BLOCK : resampler.room);
      const out = jaw ? mixed : resampler.buffer;
      const start = jaw ? 0 : resampler.filled;
      if (channels.length > 0) this.#downmix.write(channels, at, count, out, start);
      else out.fill(0, start, start + count);
      at += count;
      if (jaw) jaw.hear(mixed, 0, count);
      else {
        resampler.filled += count;
        if (completes || resampler.room === 0)
          this.#resampled += resampler.read(this.#samples, NEWEST + this.#resampled, HOP - this.#resampled);
      }
    }
    if (completes) {
      this.#progress -= this.#rate;
      this.#resampled = 0;
      this.#analyse();
    }
    return end;
  }

  #analyse(): void {
    const { tape } = this;
    const { features, network } = this.#engine;
    const newest = tape.append();
    if (this.#jaw) this.#jaw.write(tape.values, newest);
    else {
      features.load(this.#samples);
      features.readLevel(tape.values, newest + LEVEL);
      this.#samples.copyWithin(0, HOP);
    }
    this.deadHops = tape.values[newest + LEVEL] > DEAD_DB ? 0 : Math.min(this.deadHops + 1, 1e6);
    if (this.#jaw || this.deadHops > SLEEP_AFTER) {
      this.#heard = 0;
      return;
    }
    if (this.#heard === 0) {
      this.#state.fill(0);
      this.#features.reset();
    }
    features.extract(this.#features);
    if (this.#heard > 0 && tape.values[tape.offsetOf(tape.length - 2) + SIL] > SURE_SILENCE) {
      this.#room.hear(this.#features.logMel);
    } else this.#room.forget();
    if (this.#room.steady) return;
    const oldest = Math.min(this.#heard, this.refineUpTo);
    let heads = 1;
    while (heads < HEAD_DELAYS.length && HEAD_DELAYS[heads] <= oldest) heads++;
    network.step(features.output, this.#state, heads);
    for (let head = 0; head < heads; head++) {
      network.readVisemes(head, tape.values, tape.offsetOf(tape.length - 1 - HEAD_DELAYS[head]));
    }
    this.#heard = Math.min(this.#heard + 1, LAST_DELAY);
  }
}
