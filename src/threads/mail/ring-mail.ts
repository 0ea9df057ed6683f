// A count of the records ever written, then places for a power of two of them, each as: length, pipeline, numbers.
// The writer writes over the oldest, so a reader that has stalled finds the newest. A queue such as ringbuf.js
// would refuse those when full.
import type { Inbox, Outbox, Reader } from './types.js';

const COUNT_BYTES = 8;
const HEAD = 2;

export function createRing(size: number, capacity: number): SharedArrayBuffer {
  const places = 2 ** Math.ceil(Math.log2(capacity + 1));
  return new SharedArrayBuffer(COUNT_BYTES + 8 * places * (HEAD + size));
}

class Ring {
  readonly count: Int32Array;
  readonly numbers: Float64Array;
  readonly places: number;
  readonly #stride: number;

  constructor(memory: SharedArrayBuffer, size: number) {
    this.count = new Int32Array(memory, 0, 1);
    this.numbers = new Float64Array(memory, COUNT_BYTES);
    this.#stride = HEAD + size;
    this.places = this.numbers.length / this.#stride;
  }

  offsetOf(index: number): number {
    return (index & (this.places - 1)) * this.#stride;
  }
}

/** Counts wrap here, which keeps them small integers for V8. */
const WRAP = 2 ** 30 - 1;

export class RingOutbox implements Outbox {
  readonly shared = true;
  readonly #ring: Ring;
  #written: number;

  constructor(memory: SharedArrayBuffer, size: number) {
    this.#ring = new Ring(memory, size);
    this.#written = Atomics.load(this.#ring.count, 0);
  }

  write(pipeline: number, record: Float64Array, length: number): void {
    const { numbers, count } = this.#ring;
    const at = this.#ring.offsetOf(this.#written);
    numbers[at] = length;
    numbers[at + 1] = pipeline;
    for (let i = 0; i < length; i++) numbers[at + HEAD + i] = record[i];
    this.#written = (this.#written + 1) & WRAP;
    Atomics.store(count, 0, this.#written);
  }

  flush(): void {
    Atomics.notify(this.#ring.count, 0);
  }

  close(): void {}
}

export function openRingInbox(memory: SharedArrayBuffer, size: number, reader: Reader): Inbox {
  const ring = new Ring(memory, size);
  const { numbers, count, places } = ring;
  const record = new Float64Array(size);
  let next = 0;
  let open = true;
  const behind = () => (Atomics.load(count, 0) - next) & WRAP;

  function collect(): void {
    for (let unread = behind(); open && unread > 0; unread = behind()) {
      if (unread >= places) next = (next + unread - places + 1) & WRAP;
      const at = ring.offsetOf(next);
      const pipeline = numbers[at + 1] | 0;
      for (let i = 0, length = numbers[at] | 0; i < length; i++) record[i] = numbers[at + HEAD + i];
      // The writer may have come round to this place meanwhile.
      if (behind() >= places) continue;
      next = (next + 1) & WRAP;
      reader.onRecord(pipeline, record);
    }
  }

  function listen(): void {
    while (open) {
      collect();
      reader.onFlush();
      const waiting = Atomics.waitAsync(count, 0, next);
      if (waiting.async) return void waiting.value.then(listen);
    }
  }

  listen();
  return {
    collect,
    close() {
      open = false;
      // A wait that never ended would keep the memory alive.
      Atomics.notify(count, 0);
    },
  };
}
