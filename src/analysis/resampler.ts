import { HOP, QUANTUM } from './evidence.js';
import type { Kernel } from './kernel.js';

const MAX_PHASES = 640;
const MAX_TABLE = 24576;
/** The most samples that one `write` takes or one `read` gives. */
export const BLOCK = 512;
const MAX_TAPS = 1024;
/** The largest whole ratio of rates at which input samples pass unchanged. */
const MOST_PASSING = 12;
const KAISER_BETA = 7;

interface Filter {
  readonly table: Float32Array;
  readonly taps: number;
  readonly phases: number;
  /** Whether every input sample comes out as it is, which saves working it out. */
  readonly passes: boolean;
}

export const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

function bessel(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; k < 16; k++) {
    term *= (x * x) / (4 * k * k);
    sum += term;
  }
  return sum;
}

/** A Kaiser-windowed sinc, `span` samples of the slower rate long, in each phase. */
function design(step: number, period: number, span: number, passes: boolean): Filter {
  const ratio = Math.max(1, step / period);
  const taps = Math.min(MAX_TAPS, Math.ceil((span * ratio) / 16) * 16);
  const phases = Math.min(period, MAX_PHASES, Math.floor(MAX_TABLE / taps));
  // Otherwise the transition band lies below the slower rate's Nyquist frequency, so that nothing folds back.
  const cutoff = passes ? 1 : (1 - 2.8 / span) / ratio;
  const table = new Float32Array(phases * taps);
  for (let phase = 0; phase < phases; phase++) {
    const row = table.subarray(phase * taps, (phase + 1) * taps);
    let sum = 0;
    for (let k = 0; k < taps; k++) {
      const x = k + 1 - taps / 2 - phase / phases;
      const sinc = x === 0 ? cutoff : Math.sin(Math.PI * cutoff * x) / (Math.PI * x);
      row[k] = sinc * bessel(KAISER_BETA * Math.sqrt(Math.max(0, 1 - ((2 * x) / taps) ** 2)));
      sum += row[k];
    }
    for (let k = 0; k < taps; k++) row[k] /= sum;
  }
  return { table, taps, phases, passes };
}

/** A place in the heap for a filter's table. */
interface Shelf {
  readonly table: number;
  loaded: Filter | undefined;
}

/** The part of the heap that all resamplers on a thread work in, and their filters. */
export class ResamplerSpace {
  readonly kernel: Kernel;
  /** Analysis and playback take turns, and would keep replacing each other's table on a single shelf. */
  readonly causal: Shelf;
  readonly timely: Shelf;
  readonly input: number;
  readonly output: number;
  /** The output at its two usual lengths, which copy far faster than by a loop. */
  readonly hop: Float32Array;
  readonly quantum: Float32Array;
  readonly #filters = new Map<string, Filter>();

  constructor(kernel: Kernel) {
    this.kernel = kernel;
    this.causal = { table: kernel.reserve(MAX_TABLE), loaded: undefined };
    this.timely = { table: kernel.reserve(MAX_TABLE), loaded: undefined };
    this.input = kernel.reserve(MAX_TAPS + BLOCK);
    this.output = kernel.reserve(BLOCK + 16 * MOST_PASSING);
    this.hop = kernel.view(this.output, HOP);
    this.quantum = kernel.view(this.output, QUANTUM);
  }

  filter(step: number, period: number, span: number, passes: boolean): Filter {
    const key = [step, period, span, passes].join();
    const filter = this.#filters.get(key) ?? design(step, period, span, passes);
    this.#filters.set(key, filter);
    return filter;
  }
}

/**
 * For `analysis` a resampler never waits for input, so its output is late by half of its span. The others stay in time,
 * and need that much input in advance. At a whole ratio, `playback` lets the input's samples pass, which is far quicker
 * and leaves a faint mirror image of the top tenth of their band. A `conversion` leaves none.
 */
type ResamplerUse = 'analysis' | 'playback' | 'conversion';

/** Streams one channel from one rate to another. The result does not depend on how it is cut up. */
export class Resampler {
  /** Write up to `room` samples here, from index `filled`, and add their count to `filled`. */
  readonly buffer: Float32Array;
  filled = 0;
  readonly #space: ResamplerSpace;
  readonly #shelf: Shelf;
  readonly #filter: Filter;
  readonly #step: number;
  readonly #period: number;
  readonly #lead: number;
  #phase = 0;

  constructor(space: ResamplerSpace, from: number, to: number, span: number, use: ResamplerUse) {
    const causal = use === 'analysis';
    const common = gcd(from, to);
    this.#space = space;
    this.#shelf = causal ? space.causal : space.timely;
    this.#step = from / common;
    this.#period = to / common;
    const passes = this.#step === 1 && this.#period <= (use === 'playback' ? MOST_PASSING : 1);
    this.#filter = space.filter(this.#step, this.#period, span, passes);
    // Every `read` copies the whole buffer, so it is near what is written between two.
    this.buffer = new Float32Array(this.#filter.taps + (use === 'playback' ? QUANTUM : BLOCK));
    this.#lead = (causal ? this.#filter.taps : this.#filter.taps / 2) - 1;
    this.reset();
  }

  reset(): void {
    this.buffer.fill(0);
    this.filled = this.#lead;
    this.#phase = 0;
  }

  get room(): number {
    return this.buffer.length - this.filled;
  }

  /** How many more samples must be written before `count` can be read. */
  needs(count: number): number {
    return Math.floor((this.#phase + (count - 1) * this.#step) / this.#period) + this.#filter.taps - this.filled;
  }

  /** Reads up to `wanted` samples into `out` from index `at`, and returns how many. */
  read(out: Float32Array, at: number, wanted: number): number {
    const space = this.#space;
    const shelf = this.#shelf;
    const filter = this.#filter;
    const { heap, operations } = space.kernel;
    const ready = Math.ceil(((this.filled - filter.taps + 1) * this.#period - this.#phase) / this.#step);
    const count = Math.min(wanted, ready, BLOCK);
    if (count <= 0) return 0;
    if (shelf.loaded !== filter) heap.set(filter.table, shelf.table);
    shelf.loaded = filter;
    heap.set(this.buffer, space.input);
    const { output, input } = space;
    const { taps, phases } = filter;
    if (filter.passes) operations.upsample(output, count, input, shelf.table, taps, this.#phase, this.#period);
    else operations.convolve(output, count, input, shelf.table, taps, phases, this.#phase, this.#step, this.#period);
    if (count === HOP || count === QUANTUM) out.set(count === HOP ? space.hop : space.quantum, at);
    else for (let i = 0; i < count; i++) out[at + i] = heap[output + i];
    const position = this.#phase + count * this.#step;
    const used = Math.floor(position / this.#period);
    this.#phase = position % this.#period;
    this.buffer.copyWithin(0, used, this.filled);
    this.filled -= used;
    return count;
  }
}
