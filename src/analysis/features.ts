import { createMelFilterBank } from 'meyda/dist/esm/utilities.js';
import { hanning } from 'meyda/dist/esm/windowing.js';
import { HOP, INPUTS, MODEL_RATE, toDecibels } from './evidence.js';
import type { Kernel } from './kernel.js';

export const FFT_SIZE = 512;
export const BANDS = 40;
const BINS = FFT_SIZE / 2;
export const FLOOR = 1e-7;
const PEAK_FALL = 0.005;
const RISE = 320;
const FALL = 80;
export const WINDOW_SIZE = RISE + FALL;

/** A slow rise and a quick fall put the weight on the newest samples, which saves 7 ms of lag. */
export function createWindow(): Float32Array {
  const window = new Float32Array(WINDOW_SIZE);
  window.set(hanning(2 * RISE).subarray(0, RISE));
  window.set(hanning(2 * FALL).subarray(FALL), RISE);
  return window;
}

/** What one voice's features remember. */
export class FeatureState {
  readonly logMel = new Float32Array(BANDS);
  peak = Math.log(FLOOR);
  fresh = true;

  reset(): void {
    this.peak = Math.log(FLOOR);
    this.fresh = true;
  }
}

/** The network's input: spectral shape, its change, and loudness. training/features.py computes the same. */
export class FeatureExtractor {
  /** Heap address of the result. */
  readonly output: number;
  readonly #kernel: Kernel;
  readonly #samples: number;
  readonly #window: number;
  readonly #power: number;
  readonly #work: number;
  readonly #twiddles: number;
  readonly #bank: number;
  readonly #lastAt: number;
  readonly #last: Float32Array;

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
    this.output = kernel.reserve(INPUTS);
    this.#lastAt = kernel.reserve(BANDS);
    this.#last = kernel.view(this.#lastAt, BANDS);
    this.#samples = kernel.reserve(FFT_SIZE);
    this.#window = kernel.store(createWindow());
    this.#power = kernel.reserve(BINS);
    this.#work = kernel.reserve(2 * FFT_SIZE);
    const turn = (i: number) => (i & 4 ? Math.sin : Math.cos)((-2 * Math.PI * (i >> 3) * (i & 3)) / FFT_SIZE);
    this.#twiddles = kernel.store(new Float32Array(8 * BINS).map((_, i) => turn(i)));
    const bank = (createMelFilterBank(BANDS, MODEL_RATE, FFT_SIZE) as number[][]).flatMap((filter) => {
      const length = (filter.filter((weight) => weight > 0).length + 3) & ~3;
      const first = Math.min(
        filter.findIndex((weight) => weight > 0),
        BINS - length,
      );
      return [first, first + length, FLOOR, ...filter.slice(first, first + length)];
    });
    this.#bank = kernel.store(new Float32Array(bank));
  }

  /** `samples` is the last `WINDOW_SIZE` of them. */
  load(samples: Float32Array): void {
    this.#kernel.heap.set(samples, this.#samples);
  }

  /** After `load`: the variance, so that a DC offset is not loudness, of 20 ms, so that a low voice's pulses even out. */
  readLevel(out: Float32Array, at: number): void {
    const { heap, operations } = this.#kernel;
    operations.variance(this.#work, this.#samples + WINDOW_SIZE - 2 * HOP, 2 * HOP);
    out[at] = heap[this.#work];
    toDecibels(out, at);
  }

  /** After `load` and any `readLevel`. */
  extract(state: FeatureState): void {
    const { heap, operations } = this.#kernel;
    const out = this.output;
    operations.taper(this.#samples, this.#window, WINDOW_SIZE);
    operations.spectrum(this.#power, this.#samples, this.#work, this.#twiddles);
    operations.logBands(out, this.#power, this.#bank, BANDS);

    this.#last.set(state.logMel);
    operations.shape(out, this.#lastAt, BANDS);
    state.logMel.set(this.#last);
    if (state.fresh) heap.fill(0, out + BANDS, out + 2 * BANDS);
    const mean = heap[out + 2 * BANDS];
    state.peak = Math.max(mean, state.peak - PEAK_FALL);
    state.fresh = false;
    heap[out + 2 * BANDS] = (mean - state.peak) / 2 + 1;
    heap[out + 2 * BANDS + 1] = (mean + 6) / 8;
  }
}
