import { sniff } from '../../audio/sniff.js';
import type { AudioChunk, DecodedAudio } from '../../audio/types.js';
import { LipSyncError } from '../../core/errors.js';
import { classOf } from '../../io/bytes.js';
import { checkResponse, downloadBytes } from '../../io/download.js';
import { openStream, type Puller, pullerOf } from '../../io/streams.js';
import type { ChunkSource } from './line-types.js';

export type Piece = AudioChunk | DecodedAudio;

const CLIP_SLICE = 1 << 16;
/** Any other container is left to the browser. */
const OUR_CONTENT = ['WAV', 'MP3', 'Ogg', 'FLAC', 'text', 'unknown'];

/** An ID3 tag says nothing of the audio behind it, which may be AAC as well as MP3. */
function contentOf(bytes: Uint8Array): string {
  const content = sniff(bytes, true, false) ?? 'unknown';
  if (content !== 'ID3') return content;
  const footer = bytes[5] & 16 ? 10 : 0;
  return contentOf(bytes.subarray(10 + footer + bytes.subarray(6, 10).reduce((size, byte) => size * 128 + byte)));
}

export function openChunks(source: ChunkSource): Puller<Piece> {
  if (typeof source === 'object' && source !== null && 'ok' in source) {
    if (source.ok) return openChunks(source.body ?? new Blob().stream());
    return pullerOf({ next: () => checkResponse(source) as Promise<never> }, () => {});
  }
  // The items of an array are as likely to be samples as chunks.
  const puller = Symbol.iterator in Object(source) ? undefined : openStream<Piece>(source);
  if (puller) return puller;
  const message = `pipe() takes a ReadableStream, a Response or an async iterable, not ${classOf(source)}.`;
  throw new LipSyncError('invalid-source', message);
}

function* slicesOf(buffer: AudioBuffer): Generator<DecodedAudio> {
  for (let at = 0; at < buffer.length; at += CLIP_SLICE) {
    const slice = (_: unknown, channel: number) =>
      buffer
        .getChannelData(channel)
        .subarray(at, at + CLIP_SLICE)
        .map((x) => (Number.isFinite(x) ? x : 0));
    yield {
      channels: Array.from({ length: buffer.numberOfChannels }, slice),
      sampleRate: Math.round(buffer.sampleRate),
    };
  }
}

async function* piecesOf(
  clip: string | URL | Blob | AudioBuffer,
  context: AudioContext,
  signal: AbortSignal,
): AsyncGenerator<Piece> {
  if (typeof clip === 'object' && 'getChannelData' in clip) return yield* slicesOf(clip);
  const isBlob = typeof clip === 'object' && 'arrayBuffer' in clip;
  const bytes = isBlob ? new Uint8Array(await clip.arrayBuffer()) : await downloadBytes(clip, { signal });
  if (bytes.length === 0) throw new LipSyncError('invalid-audio', 'The clip is empty. Record or export it again.');
  if (OUR_CONTENT.includes(contentOf(bytes))) {
    for (let at = 0; at < bytes.length; at += CLIP_SLICE) yield bytes.subarray(at, at + CLIP_SLICE);
    return;
  }
  yield* slicesOf(
    await context.decodeAudioData(bytes.buffer).catch((cause) => {
      throw new LipSyncError('invalid-audio', 'This browser cannot decode the clip. Use WAV, MP3, Ogg or FLAC.', {
        cause,
      });
    }),
  );
}

export function openClip(clip: string | URL | Blob | AudioBuffer, context: AudioContext): Puller<Piece> {
  const known =
    typeof clip === 'string' || ['getChannelData', 'arrayBuffer', 'href'].some((key) => key in Object(clip));
  if (!known)
    throw new LipSyncError('invalid-source', `play() takes a URL, a Blob or an AudioBuffer, not ${String(clip)}.`);
  const aborter = new AbortController();
  return pullerOf(piecesOf(clip, context, aborter.signal), () => aborter.abort());
}
