import { Analyser } from '../src/analysis/analyser.js';
import type { Engine } from '../src/analysis/engine.js';
import { FULL_LOOK_AHEAD, HOP_RATE } from '../src/analysis/evidence.js';
import { Resampler } from '../src/analysis/resampler.js';

/** Filter length in samples of the slower rate: flat to 85% of its Nyquist frequency. */
const FILTER_SPAN = 48;
const NO_CHANNELS: Float32Array[] = [];

interface Chunk {
  readonly channels: Float32Array[];
  readonly length: number;
  next?: Chunk;
}

/** Only cursors hold on to chunks, so audio is freed once playback and analysis have both passed it. */
class Cursor {
  chunk: Chunk;
  offset = 0;

  constructor(chunk: Chunk) {
    this.chunk = chunk;
  }

  /** Moves on from a finished chunk, and returns how many samples are left in the current one. */
  available(): number {
    while (this.offset === this.chunk.length && this.chunk.next) {
      this.chunk = this.chunk.next;
      this.offset = 0;
    }
    return this.chunk.length - this.offset;
  }
}

/** One line's audio, read twice: by playback, and a little earlier by analysis. */
export class QueuedLine {
  readonly id: number;
  /** In output samples. */
  readonly cushion: number;
  state: 'waiting' | 'playing' | 'stalled' = 'waiting';
  /** The audio clock's sample from which it may play. */
  readyAt = Number.POSITIVE_INFINITY;
  /** Output samples played. */
  played = 0;
  ended = false;
  analyser: Analyser | undefined;

  readonly #engine: Engine;
  readonly #outputRate: number;
  #rate = 1;
  #written = 0;
  #last: Chunk = { channels: NO_CHANNELS, length: 0 };
  readonly #playCursor = new Cursor(this.#last);
  readonly #analysisCursor = new Cursor(this.#last);
  #resamplers: Resampler[] = [];

  constructor(id: number, cushion: number, engine: Engine, outputRate: number) {
    this.id = id;
    this.cushion = cushion;
    this.#engine = engine;
    this.#outputRate = outputRate;
  }

  append(channels: Float32Array[], rate: number): void {
    if (!this.analyser) {
      const span = rate === this.#outputRate ? 16 : FILTER_SPAN;
      this.#rate = rate;
      this.analyser = new Analyser(this.#engine, rate);
      this.#resamplers = channels.map(
        () => new Resampler(this.#engine.resampling, rate, this.#outputRate, span, 'playback'),
      );
    }
    this.#last.next = { channels, length: channels[0].length };
    this.#last = this.#last.next;
    this.#written += this.#last.length;
  }

  /** Moments in the whole line, once that is known. */
  get moments(): number {
    return this.ended ? Math.ceil((this.#written * HOP_RATE) / this.#rate) : 1e9;
  }

  /** Output samples still to play, once that is known. */
  get remaining(): number {
    return this.ended ? Math.min(1e9, Math.ceil((this.#written * this.#outputRate) / this.#rate) - this.played) : 1e9;
  }

  /** Analyses at most `budget` hops towards what showing `moment` needs, and returns what is left of it. */
  analyse(moment: number, budget: number): number {
    const { analyser } = this;
    if (!analyser) return budget;
    const cursor = this.#analysisCursor;
    const before = analyser.tape.length;
    const goal = Math.min(before + budget, Math.min(moment + 1, this.moments) + FULL_LOOK_AHEAD);
    while (analyser.tape.length < goal) {
      if (cursor.available() > 0)
        cursor.offset = analyser.push(cursor.chunk.channels, cursor.offset, cursor.chunk.length);
      else if (this.ended) analyser.push(NO_CHANNELS, 0, this.#rate);
      else break;
    }
    return budget - (analyser.tape.length - before);
  }

  /** Plays into samples `from` up to `to`, and returns the index reached. */
  render(left: Float32Array, right: Float32Array, from: number, to: number): number {
    const resamplers = this.#resamplers;
    const end = Math.min(to, from + this.remaining);
    let at = from;
    while (at < end && resamplers.length > 0) {
      this.#feed(Math.min(resamplers[0].needs(end - at), resamplers[0].room));
      const count = resamplers[0].read(left, at, end - at);
      if (count === 0) break;
      if (resamplers.length > 1) resamplers[1].read(right, at, count);
      else if (count === left.length) right.set(left);
      else for (let i = at; i < at + count; i++) right[i] = left[i];
      at += count;
    }
    this.played += at - from;
    return at;
  }

  #feed(wanted: number): void {
    const cursor = this.#playCursor;
    for (let left = wanted; left > 0; ) {
      const available = cursor.available();
      if (available === 0 && !this.ended) return;
      const count = available > 0 ? Math.min(left, available) : left;
      const { channels } = cursor.chunk;
      for (let channel = 0; channel < this.#resamplers.length; channel++) {
        const resampler = this.#resamplers[channel];
        const source = channels[Math.min(channel, channels.length - 1)];
        const { buffer, filled } = resampler;
        // Past the end, zeros flush the filter.
        if (available === 0) buffer.fill(0, filled, filled + count);
        else for (let i = 0, from = cursor.offset; i < count; i++) buffer[filled + i] = source[from + i];
        resampler.filled += count;
      }
      if (available > 0) cursor.offset += count;
      left -= count;
    }
  }
}
