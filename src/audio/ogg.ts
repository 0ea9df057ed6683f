import { join, NO_BYTES, textOf, viewOf } from '../io/bytes.js';
import { refuse } from './chunks.js';

export interface OggPage {
  readonly bytes: Uint8Array;
  readonly serial: number;
  readonly first: boolean;
  readonly last: boolean;
  /** Samples from the start of the stream to the end of this page's last whole packet. */
  readonly granule: number;
  /** Sizes of the pieces of `body`; a piece under 255 bytes ends a packet. */
  readonly lacing: Uint8Array;
  readonly body: Uint8Array;
}

const HEADER_BYTES = 27;

/** Yields each page as soon as its last byte arrives, which keeps a live stream's delay to one page. */
export class OggPageReader {
  #held = NO_BYTES;
  /** True when the latest page closed its stream. */
  closed = false;

  *read(chunk: Uint8Array): Generator<OggPage> {
    this.#held = join(this.#held, chunk);
    while (this.#held.length >= HEADER_BYTES) {
      const bytes = this.#held;
      if (textOf(bytes, 0, 4) !== 'OggS') {
        if (!this.closed) refuse('The Ogg stream is damaged: a page is missing. Fetch or export it again.');
        // Taggers append their data after the last page.
        this.#held = NO_BYTES;
        return;
      }
      const bodyStart = HEADER_BYTES + bytes[26];
      const lacing = bytes.subarray(HEADER_BYTES, bodyStart);
      const end = lacing.reduce((sum, size) => sum + size, bodyStart);
      if (end > bytes.length) return;
      const view = viewOf(bytes);
      this.#held = bytes.subarray(end);
      this.closed = (bytes[5] & 4) > 0;
      yield {
        bytes: bytes.subarray(0, end),
        serial: view.getUint32(14, true),
        first: (bytes[5] & 2) > 0,
        last: this.closed,
        granule: Number(view.getBigInt64(6, true)),
        lacing,
        body: bytes.subarray(bodyStart, end),
      };
    }
  }

  /** Recorders often leave out the end mark, so only half a page counts as cut off. */
  get complete(): boolean {
    return !this.#held.length || (this.closed && textOf(this.#held, 0, 4) !== 'OggS');
  }
}
