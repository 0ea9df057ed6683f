import { isWav, RiffReader } from '../../audio/riff.js';
import { fileError } from '../../core/errors.js';
import { NO_BYTES, textOf, viewOf } from '../../io/bytes.js';

export interface Chunk {
  readonly id: string;
  readonly body: Uint8Array;
}

export interface WavChunks {
  readonly chunks: Chunk[];
  /** What follows the last chunk, such as an ID3 tag. */
  readonly trailer: Uint8Array;
}

const MAX_CHUNKS = 10_000;

export function splitWav(bytes: Uint8Array, name: string): WavChunks {
  const fail = (cause: string) => fileError(name, undefined, cause);
  if (!isWav(bytes) || textOf(bytes, 0, 4) !== 'RIFF') {
    throw fail("Valve's phonemes live in a plain RIFF WAV, and this is not one. Convert the audio to PCM WAV.");
  }
  const chunks: Chunk[] = [];
  const riff = new RiffReader((id, body) => {
    if (chunks.push({ id, body }) > MAX_CHUNKS) throw fail('the WAV has too many chunks.');
  });
  riff.write(bytes);
  let trailer = riff.rest;
  if (riff.left > 0 && riff.left < Infinity) {
    // Past the end that the file states, what looks like the head of a chunk is a tag.
    const at = bytes.length - (chunks.pop() as Chunk).body.length - 8;
    const isTag = at >= viewOf(bytes).getUint32(4, true) + 8 && riff.id !== 'data' && riff.id !== 'VDAT';
    if (!isTag) throw fail(`the WAV is cut off in its "${riff.id}" chunk. Export it again.`);
    trailer = bytes.subarray(at);
  } else if (textOf(trailer, 0, 8) === 'data\0\0\0\0') {
    chunks.push({ id: 'data', body: trailer.subarray(8) });
    trailer = NO_BYTES;
  }
  if (['fmt ', 'data'].every((needed) => chunks.some(({ id }) => id === needed))) return { chunks, trailer };
  throw fail('the WAV has no audio. Export it again.');
}

export function joinWav({ chunks, trailer }: WavChunks): Uint8Array<ArrayBuffer> {
  const room = ({ body }: Chunk) => 8 + body.length + (body.length % 2);
  const length = chunks.reduce((sum, chunk) => sum + room(chunk), 12);
  const bytes = new Uint8Array(length + trailer.length);
  const view = new DataView(bytes.buffer);
  const encoder = new TextEncoder();
  bytes.set(encoder.encode('RIFF    WAVE'));
  view.setUint32(4, length - 8, true);
  let at = 12;
  for (const chunk of chunks) {
    bytes.set(encoder.encode(chunk.id), at);
    view.setUint32(at + 4, chunk.body.length, true);
    bytes.set(chunk.body, at + 8);
    at += room(chunk);
  }
  bytes.set(trailer, at);
  return bytes;
}

/** In seconds, or undefined if the header does not tell. */
export function wavDuration({ chunks }: WavChunks): number | undefined {
  const [format, data] = ['fmt ', 'data'].map((needed) => chunks.find(({ id }) => id === needed)?.body);
  if (!format || !data || format.length < 12) return undefined;
  const bytesPerSecond = viewOf(format).getUint32(8, true);
  return bytesPerSecond > 0 ? data.length / bytesPerSecond : undefined;
}
