import { byteLengthOf } from '../audio/chunks.js';
import type { AudioChunk } from '../audio/types.js';
import { optionError } from '../core/errors.js';
import type { Line } from '../live/speak/line-types.js';
import { type PiperAlignment, piperTimings } from '../phonemes/vendors/piper.js';
import { jsonRowsOf, pipeReply, type Reply } from './replies.js';
import { addTimings, LOCAL_TIMEOUT_MS, openLine, providerError, type Speaker, type TimeoutOptions } from './shared.js';

/** One sentence, with the field names of Piper's `AudioChunk`. */
export interface PiperChunk {
  readonly sample_rate: number;
  /** Bytes, or base64 in JSON. */
  readonly audio_int16_bytes: AudioChunk;
  readonly phoneme_alignments?: readonly PiperAlignment[] | null | undefined;
}

const PROVIDER = 'Piper';

/** Plays Piper's sentences: objects, a response with one JSON object a line, or the bytes of `--output-raw`. */
export function speakPiper(
  lips: Speaker,
  reply: Reply<PiperChunk | Uint8Array>,
  { sampleRate = 22050, timeoutMs }: { sampleRate?: number | undefined } & TimeoutOptions = {},
): Line {
  const line = openLine(lips, { encoding: 'pcm16', sampleRate }, { timeoutMs }, LOCAL_TIMEOUT_MS);
  async function* toAudio(items: AsyncIterable<PiperChunk | Uint8Array>, contentType: string) {
    let bytes = 0;
    for await (const item of contentType.includes('json') ? jsonRowsOf<PiperChunk>(PROVIDER, items) : items) {
      if (ArrayBuffer.isView(item)) {
        yield item;
        continue;
      }
      if (item.audio_int16_bytes == null) throw providerError(PROVIDER, item);
      if (item.sample_rate !== sampleRate) {
        const { sample_rate: rate } = item;
        throw optionError(`This Piper voice runs at ${rate} Hz. Pass { sampleRate: ${rate} }.`);
      }
      addTimings(line, piperTimings(item.phoneme_alignments ?? [], sampleRate, bytes / 2 / sampleRate));
      bytes += byteLengthOf(item.audio_int16_bytes);
      yield item.audio_int16_bytes;
    }
  }
  return pipeReply(PROVIDER, line, reply, toAudio, { mayBeEmpty: true });
}
