import { AA, DD, LATERAL, SCHWA, SOUND_COUNT } from '../core/visemes.js';
import type { Kernel } from './kernel.js';
import type { Model } from './model.js';

const [FRONT, LOWER, UPPER, VISEME_HEADS, PHONE_HEAD] = [0, 1, 2, 3, 4];
/** Stands in where a version 1 model cannot tell. */
const USUAL_SCHWA_SHARE = 0.4;
/** Keeps products of chances clear of the tiny numbers on which processors are slow. */
const LEAST_CHANCE = 1e-13;

/** Runs the model of training/network.py for any number of voices. */
export class Network {
  readonly #kernel: Kernel;
  readonly #model: Model;
  readonly #layers: number[];
  /** The front's output, both layers' outputs, then their cells: each layer's input lies just before its own output. */
  readonly #signals: number;
  readonly #state: Float32Array;
  readonly #gates: number;
  readonly #odds: number;
  readonly #work: number;

  constructor(kernel: Kernel, model: Model) {
    const { width, layers } = model;
    this.#kernel = kernel;
    this.#model = model;
    this.#layers = layers.map(({ bytes }) => {
      const address = kernel.reserve(bytes.length / 4);
      new Uint8Array(kernel.heap.buffer).set(bytes, 4 * address);
      return address;
    });
    this.#signals = kernel.reserve(5 * width);
    this.#state = kernel.view(this.#signals + width, 4 * width);
    this.#gates = kernel.reserve(4 * width);
    this.#odds = kernel.reserve(Math.max(layers[VISEME_HEADS].rows, layers[PHONE_HEAD].rows) + 4);
    this.#work = kernel.reserve(Math.max(2 * width, layers[FRONT].columns));
  }

  createState(): Float32Array {
    return new Float32Array(this.#state.length);
  }

  /** Advances one voice's `state` by the features at the heap address `input`, and works out its first `heads`. */
  step(input: number, state: Float32Array, heads: number): void {
    const { operations } = this.#kernel;
    const { width, sounds } = this.#model;
    const front = this.#signals;
    this.#state.set(state);
    this.#dense(FRONT, front, input);
    operations.rectify(front, width);
    for (let layer = LOWER; layer <= UPPER; layer++) {
      const output = front + layer * width;
      this.#dense(layer, this.#gates, output - width);
      operations.lstm(output, output + 2 * width, this.#gates, width);
    }
    state.set(this.#state);
    operations.add(front, front + width, front + 2 * width, width);
    this.#dense(VISEME_HEADS, this.#odds, front, heads * sounds);
    operations.exp(this.#odds, heads * sounds);
  }

  /** After `step`: one head's chances, laid out as a moment's. */
  readVisemes(head: number, out: Float32Array, at: number): void {
    const { sounds } = this.#model;
    this.#normalise(this.#odds + head * sounds, sounds, out, at);
    if (sounds === SOUND_COUNT) {
      out[at + AA] += out[at + SCHWA];
      out[at + DD] += out[at + LATERAL];
    } else out[at + SCHWA] = out[at + AA] * USUAL_SCHWA_SHARE;
  }

  /** After `step` and any `readVisemes`: the probabilities of the phones, at the last head's delay. */
  readPhones(out: Float32Array): void {
    this.#dense(PHONE_HEAD, this.#odds, this.#signals);
    this.#kernel.operations.exp(this.#odds, this.#model.phones);
    this.#normalise(this.#odds, this.#model.phones, out, 0);
  }

  #dense(layer: number, out: number, input: number, rows = this.#model.layers[layer].rows): void {
    const { columns } = this.#model.layers[layer];
    this.#kernel.operations.dense(out, input, this.#layers[layer], rows, columns, this.#work);
  }

  #normalise(odds: number, count: number, out: Float32Array, at: number): void {
    const { heap } = this.#kernel;
    let sum = 0;
    for (let i = 0; i < count; i++) sum += heap[odds + i];
    const share = 1 / sum;
    for (let i = 0; i < count; i++) out[at + i] = heap[odds + i] * share + LEAST_CHANCE;
  }
}
