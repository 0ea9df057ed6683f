import { createPlainOperations } from './plain-kernel.js';

/** The heavy loops. Arguments that name data are addresses in the heap, counted in 4-byte words. */
export interface Operations {
  /** Polyphase filter. Output `i` lies `(phase + i * step) / period` samples on; `taps` is a multiple of 16. */
  convolve(
    out: number,
    count: number,
    input: number,
    table: number,
    taps: number,
    phases: number,
    phase: number,
    step: number,
    period: number,
  ): void;
  /**
   * The same with a step of 1, for a filter whose first phase passes a sample unchanged.
   * It may write up to `16 * period` outputs too many.
   */
  upsample(out: number, count: number, input: number, table: number, taps: number, phase: number, period: number): void;
  variance(out: number, samples: number, length: number): void;
  /** Takes away the weighted mean, and with it any DC offset, then applies the window in place. */
  taper(samples: number, window: number, length: number): void;
  /**
   * 256 power bins of 512 samples, as four interleaved 128-point transforms, one per SIMD lane.
   * `twiddles` holds, for each bin k, the cosines and then the sines of -2πk·lane/512.
   */
  spectrum(power: number, samples: number, work: number, twiddles: number): void;
  /** `bank` holds, for each band, its first bin, the bin after its last, a floor, and a multiple of 4 weights. */
  logBands(out: number, power: number, bank: number, bands: number): void;
  /**
   * Turns log `bands` into half their distance from their mean, then half their change from `last`, within ±3, and then
   * that mean. `last` is given the bands as they were.
   */
  shape(bands: number, last: number, count: number): void;
  rectify(values: number, count: number): void;
  add(out: number, a: number, b: number, count: number): void;
  /** In place, of values held within ±80. `count` may be rounded up to a multiple of 4. */
  exp(values: number, count: number): void;
  /**
   * `layer` is tiles of 8 rows: their scales, their biases, then for every 8 columns 32 pairs of int8 weights.
   * Pair `8 * k + column` has row k, plus 128, in its low byte and row k + 4 in its high one.
   * Inputs are rounded to 16-bit fixed point, so that the sums are exact. `rows` is rounded up to whole tiles.
   */
  dense(out: number, input: number, layer: number, rows: number, columns: number, work: number): void;
  /** One LSTM step from the gates (input, forget, candidate, output), with a rational tanh. */
  lstm(output: number, cell: number, gates: number, width: number): void;
}

/** The size that scripts/generate.ts gives the WebAssembly memory. */
const HEAP_BYTES = 1 << 20;

/** A heap and its operations. Voices on a thread share one, and keep their own state outside it. */
export class Kernel {
  readonly operations: Operations;
  readonly heap: Float32Array;
  readonly simd: boolean;
  #used = 0;

  /** Falls back to plain loops where `wasm` is absent, unsupported or forbidden by the page's policy. */
  constructor(wasm?: Uint8Array<ArrayBuffer>) {
    let exports: WebAssembly.Exports | undefined;
    try {
      exports = wasm && new WebAssembly.Instance(new WebAssembly.Module(wasm)).exports;
    } catch {}
    this.simd = exports !== undefined;
    this.heap = new Float32Array(exports ? (exports.memory as WebAssembly.Memory).buffer : new ArrayBuffer(HEAP_BYTES));
    this.operations = exports ? (exports as unknown as Operations) : createPlainOperations(this.heap);
  }

  reserve(words: number): number {
    const address = this.#used;
    this.#used += (words + 3) & ~3;
    return address;
  }

  store(values: Float32Array): number {
    const address = this.reserve(values.length);
    this.heap.set(values, address);
    return address;
  }

  view(address: number, words: number): Float32Array {
    return this.heap.subarray(address, address + words);
  }
}
