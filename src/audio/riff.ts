import { join, NO_BYTES, textOf, viewOf } from '../io/bytes.js';

/** Writers that cannot seek back state a size of zero, or one from here up. */
const PLACEHOLDER_SIZE = 0x7fff0000;
/** These chunks are small, and are handed over in one piece. */
const HEADERS = ['fmt ', 'ds64'];
const MAX_HEADER_BYTES = 4096;

export const isWav = (bytes: Uint8Array): boolean => /^(RIFF|RIFX|RF64|BW64).{4}WAVE/s.test(textOf(bytes, 0, 12));

/** Walks the chunks of a WAV stream that is cut anywhere, or of several in a row. */
export class RiffReader {
  /** The latest chunk, and how many of its bytes are still to come: Infinity if it does not say. */
  id = '';
  left = 0;
  foundData = false;
  /** Set once something comes that is no chunk, such as a tag at the end. */
  lost = false;
  /** What was written and is not yet part of any chunk. */
  rest = NO_BYTES;
  readonly #onPiece: (id: string, piece: Uint8Array) => void;
  #longSize = 0;
  #padded = false;

  /** `onPiece` gets each chunk's body as it arrives, and at least once. */
  constructor(onPiece: (id: string, piece: Uint8Array) => void) {
    this.#onPiece = onPiece;
  }

  write(chunk: Uint8Array): void {
    if (this.lost) return;
    let bytes = join(this.rest, chunk);
    while (bytes.length > 0) {
      const used = this.left > 0 ? this.#readBody(bytes) : this.#readHead(bytes);
      if (used === 0) break;
      bytes = bytes.subarray(used);
    }
    this.rest = bytes.slice();
  }

  #readBody(bytes: Uint8Array): number {
    const piece = bytes.subarray(0, this.left);
    this.left -= piece.length;
    this.#onPiece(this.id, piece);
    return piece.length;
  }

  /** Returns how many bytes it took, or 0 if more are needed. */
  #readHead(bytes: Uint8Array): number {
    // Some writers leave out the byte that pads an odd chunk.
    const isPadding = this.#padded && (bytes[0] <= 32 || bytes[0] > 126);
    this.#padded = false;
    if (isPadding) return 1;
    if (bytes.length < 8) return 0;
    const id = textOf(bytes, 0, 4);
    let size = viewOf(bytes).getUint32(4, true);
    if (/RIFF|RF64|BW64/.test(id)) return bytes.length < 12 ? 0 : 12;
    this.lost = !/^[ -~]{4}$/.test(id) || (HEADERS.includes(id) && size > MAX_HEADER_BYTES);
    if (this.lost || (HEADERS.includes(id) && bytes.length < 8 + size)) return 0;
    if (id === 'ds64' && size >= 16) this.#longSize = Number(viewOf(bytes).getBigUint64(16, true));
    if (id === 'data') {
      this.foundData = true;
      if (size === 0 && bytes.length < 12) return 0;
      // A size of zero is true only where another chunk follows.
      const unknown = size ? size >= PLACEHOLDER_SIZE : !/LIST|RIFF|id3 |VDAT/.test(textOf(bytes, 8, 4));
      if (unknown) size = this.#longSize > 0 && this.#longSize < 2 ** 53 ? this.#longSize : Infinity;
    }
    this.id = id;
    this.left = size;
    this.#padded = size % 2 === 1;
    if (size === 0 || bytes.length === 8) this.#onPiece(id, bytes.subarray(8, 8));
    return 8;
  }
}
