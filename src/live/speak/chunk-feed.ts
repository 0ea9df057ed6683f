import { byteLengthOf, toBytes } from '../../audio/chunks.js';
import type { AudioChunk, StreamDecoder } from '../../audio/types.js';

/** Bytes or base64 characters decoded in one task: a few milliseconds' work. */
const SLICE = 1 << 18;

function split(chunk: AudioChunk): [AudioChunk, (Uint8Array | string) | undefined] {
  if (byteLengthOf(chunk) <= SLICE) return [chunk, undefined];
  if (typeof chunk === 'string') {
    const text = /\s/.test(chunk.slice(0, 200)) ? chunk.replace(/\s/g, '') : chunk;
    return [text.slice(0, SLICE), text.slice(SLICE)];
  }
  const bytes = toBytes(chunk);
  // The decoder checks a typed array's kind against the encoding, so the first slice keeps it.
  const typed = 'subarray' in chunk ? (chunk as Uint8Array) : bytes;
  return [typed.subarray(0, SLICE / typed.BYTES_PER_ELEMENT), bytes.subarray(SLICE)];
}

/** Feeds a decoder in slices, so that minutes of audio written at once do not stall the page. */
export class ChunkFeed {
  /** Bytes not yet decoded. */
  waiting = 0;
  /** Resolves when all that was written so far has been decoded. */
  idle: Promise<void> = Promise.resolve();
  readonly #decoder: StreamDecoder;
  readonly #onError: (error: unknown) => void;
  #steps = 0;
  #aborted = false;

  constructor(decoder: StreamDecoder, onError: (error: unknown) => void) {
    this.#decoder = decoder;
    this.#onError = onError;
  }

  get busy(): boolean {
    return this.#steps > 0;
  }

  /** The first slice is decoded, and may throw, at once. */
  write(chunk: AudioChunk): void {
    let rest: AudioChunk | undefined = chunk;
    if (this.#steps === 0) {
      const [first, later] = split(chunk);
      const decoding = this.#decoder.write(first);
      if (decoding) this.#enqueue(() => decoding);
      rest = later;
    }
    if (rest === undefined) return;
    // Copied, because the caller may reuse the buffer.
    let left: AudioChunk | undefined = typeof rest === 'string' ? rest : toBytes(rest).slice();
    this.waiting += byteLengthOf(left);
    this.#enqueue(async () => {
      while (left !== undefined && !this.#aborted) {
        const [slice, later] = split(left);
        this.waiting -= byteLengthOf(left) - (later ? byteLengthOf(later) : 0);
        left = later;
        await this.#decoder.write(slice);
        if (left) await new Promise((resolve) => setTimeout(resolve));
      }
    });
  }

  /** Calls `then` once everything has been decoded. */
  end(then: () => void): void {
    const flushing = this.#steps === 0 ? this.#decoder.end() : undefined;
    if (this.#steps === 0 && !flushing) then();
    else this.#enqueue(() => Promise.resolve(flushing ?? this.#decoder.end()).then(then));
  }

  abort(): void {
    this.#aborted = true;
    this.#decoder.abort();
  }

  #enqueue(step: () => Promise<void>): void {
    this.#steps++;
    this.idle = this.idle
      .then(step)
      .catch(this.#onError)
      .then(() => void this.#steps--);
  }
}
