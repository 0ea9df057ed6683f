import { ANY_FRACTION } from '../../core/units.js';

/** Seconds over which the steps of `currentTime` are averaged out. */
const SMOOTHING = 0.4;
/** An error beyond this is a jump of the clock, and is followed at once. */
const JUMP = 0.06;
/** A running context whose clock stands still for this long has been interrupted, as on iOS. */
const FROZEN_AFTER = 0.5;
/** Time for a frame to get from the audio thread to the page. */
const TRANSIT = 0.002;
const LATENCY_EVERY = 0.1;

/** About what Firefox reports for PulseAudio. */
export const ASSUMED_LATENCY = 0.04;

/** In Firefox on Linux, reading `outputLatency` while the audio thread works can deadlock the tab. */
export const canReadLatency = (): boolean => !/X11.*Firefox/.test(globalThis.navigator?.userAgent);

/** A context's time as a smooth line, though the context reports it in bursts. */
export class AudioClock {
  // Results of `update`, in seconds. They are fields because a returned fraction would be boxed.
  /** The latest audio time for which frames have surely arrived. */
  fresh = ANY_FRACTION;
  /** How far the listener's ear is behind `fresh`. */
  latency = ANY_FRACTION;
  /** Wall-clock time. */
  wall = ANY_FRACTION;
  running = false;

  readonly #context: AudioContext;
  readonly #native: AudioContext;
  readonly #readsLatency = canReadLatency();
  #offset = Number.NEGATIVE_INFINITY;
  #lastTime = -ANY_FRACTION;
  #lastChange = ANY_FRACTION;
  #margin = ANY_FRACTION;
  #latencyReadAt = Number.NEGATIVE_INFINITY;

  constructor(context: AudioContext) {
    this.#context = context;
    // standardized-audio-context does not pass `outputLatency` on.
    this.#native = (context as { _nativeAudioContext?: AudioContext })._nativeAudioContext ?? context;
    this.update();
  }

  update(): void {
    const wall = performance.now() / 1000;
    const elapsed = wall - this.wall;
    const time = this.#context.currentTime;
    const active = this.#context.state === 'running';
    if (time !== this.#lastTime || !active) this.#lastChange = wall;
    this.#lastTime = time;
    this.wall = wall;
    this.running = active && wall - this.#lastChange < FROZEN_AFTER;

    const error = time - wall - this.#offset;
    const jumped = !active || Math.abs(error) > JUMP;
    this.#offset = jumped ? time - wall : this.#offset + error * Math.min(1, elapsed / SMOOTHING);
    // The browser boxes each number that it hands over, and these seldom change.
    if (wall - this.#latencyReadAt > LATENCY_EVERY) {
      const buffer = this.#native.baseLatency || 0;
      const output = this.#readsLatency ? this.#native.outputLatency || 0 : ASSUMED_LATENCY;
      this.#latencyReadAt = wall;
      this.#margin = Math.max(buffer, 0.01) / 2 + TRANSIT;
      this.latency = Math.max(0, buffer + output - this.#margin);
    }
    this.fresh = wall + this.#offset - this.#margin;
  }
}
