// A message holds records as: length, pipeline, numbers. A length of 0, or the end, closes the list.
import type { Inbox, Outbox, Reader } from './types.js';

const HEAD = 2;
/** The reader answers one message in this many, and the writer stops when `MOST_UNANSWERED` are on their way. */
export const ANSWER_EVERY = 50;
export const MOST_UNANSWERED = 200;
/** Each buffer is twice as long as the one before. */
const SMALLEST = 40;

export class PortOutbox implements Outbox {
  readonly shared = false;
  readonly #port: MessagePort;
  /** Posting a view would copy all of its buffer, so the smallest buffer that fits is filled. */
  readonly #buffers = [new Float64Array(SMALLEST)];
  #current = 0;
  #filled = 0;
  #unanswered = 0;

  constructor(port: MessagePort) {
    this.#port = port;
    port.onmessage = () => {
      this.#unanswered -= ANSWER_EVERY;
    };
  }

  write(pipeline: number, record: Float64Array, length: number): void {
    const buffers = this.#buffers;
    const start = this.#filled;
    this.#filled += HEAD + length;
    while (buffers[this.#current].length < this.#filled) {
      const outgrown = buffers[this.#current++];
      if (buffers.length === this.#current) buffers.push(new Float64Array(2 * outgrown.length));
      if (start > 0) buffers[this.#current].set(outgrown);
    }
    const buffer = buffers[this.#current];
    buffer[start] = length;
    buffer[start + 1] = pipeline;
    if (length === record.length) buffer.set(record, start + HEAD);
    else for (let i = 0; i < length; i++) buffer[start + HEAD + i] = record[i];
  }

  flush(): void {
    if (this.#filled === 0) return;
    const buffer = this.#buffers[this.#current];
    if (this.#filled < buffer.length) buffer[this.#filled] = 0;
    this.#current = this.#filled = 0;
    if (this.#unanswered >= MOST_UNANSWERED) return;
    this.#unanswered++;
    this.#port.postMessage(buffer);
  }

  close(): void {
    this.#port.close();
  }
}

export function openPortInbox(port: MessagePort, size: number, reader: Reader): Inbox {
  const record = new Float64Array(size);
  let messages = 0;
  port.onmessage = ({ data }: MessageEvent<Float64Array>) => {
    if (++messages % ANSWER_EVERY === 0) port.postMessage(0);
    for (let at = 0; at < data.length && data[at] > 0; at += HEAD + data[at]) {
      for (let i = 0, length = data[at]; i < length; i++) record[i] = data[at + HEAD + i];
      reader.onRecord(data[at + 1], record);
    }
    reader.onFlush();
  };
  return { collect() {}, close: () => port.close() };
}
