import { refuse } from '../audio/chunks.js';
import { createDecoder } from '../audio/decoder.js';
import { isWav } from '../audio/riff.js';
import type { OnAudio } from '../audio/samples.js';
import type { DecodedAudio } from '../audio/types.js';
import { checkSampleRate } from '../core/checks.js';
import { LipSyncError, optionError } from '../core/errors.js';
import type { Seconds } from '../core/units.js';
import { bytesOf, classOf, isBytes } from '../io/bytes.js';
import { download } from '../io/download.js';
import { MAX_DURATION } from '../tracks/track.js';
import type { BakeAudio } from './types.js';

const SLICE_BYTES = 1 << 16;
const SLICE_SAMPLES = 1 << 15;
const BLOB_SLICE_BYTES = 1 << 22;

/** Plays audio from its start each time it is iterated, and yields the share done after each short piece. */
export type Recording = (onAudio: OnAudio) => AsyncIterable<number> | Iterable<number>;

export function checkDuration(seconds: Seconds, subject: string): void {
  if (seconds <= MAX_DURATION) return;
  throw new LipSyncError('limit-exceeded', `${subject} longer than the limit of ${MAX_DURATION / 3600} hours.`);
}

const checkAudioDuration = (seconds: Seconds) => checkDuration(seconds, 'Split the audio into parts: it is');

/** A file of `size` bytes, of which only one chunk is held at a time. */
export function recordingOfFile(size: number, open: () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Recording {
  return async function* (onAudio) {
    let seconds = 0;
    let read = 0;
    let steady = false;
    const count: OnAudio = (audio) => {
      seconds += audio.channels[0].length / audio.sampleRate;
      onAudio(audio);
    };
    const decoder = createDecoder({ encoding: 'auto' }, count, true);
    try {
      for await (const chunk of open()) {
        if (!read) steady = isWav(chunk);
        for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
          const slice = chunk.subarray(at, at + SLICE_BYTES);
          await decoder.write(slice);
          read += slice.length;
          // A WAV's bytes are all worth the same time, so its length is known at once.
          checkAudioDuration(steady ? (seconds * size) / read : seconds);
          yield Math.min(1, read / size);
        }
      }
      await decoder.end();
    } finally {
      decoder.abort();
    }
  };
}

function recordingOfSamples({ channels, sampleRate }: DecodedAudio): Recording {
  checkSampleRate(sampleRate);
  const length = channels[0]?.length ?? 0;
  if (channels.some((samples) => classOf(samples) !== 'Float32Array' || samples.length !== length)) {
    refuse('The channels of the audio must be Float32Arrays of one length.');
  }
  checkAudioDuration(length / sampleRate);
  return function* (onAudio) {
    for (let at = 0; at < length; at += SLICE_SAMPLES) {
      onAudio({ channels: channels.map((samples) => samples.subarray(at, at + SLICE_SAMPLES)), sampleRate });
      yield Math.min(1, (at + SLICE_SAMPLES) / length);
    }
  };
}

async function* slicesOf(blob: Blob): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < blob.size; at += BLOB_SLICE_BYTES) {
    yield new Uint8Array(await blob.slice(at, at + BLOB_SLICE_BYTES).arrayBuffer());
  }
}

export async function toRecording(audio: BakeAudio): Promise<Recording> {
  const kind = classOf(audio);
  if (/^(Float\d+|Int16)Array$/.test(kind))
    refuse('Samples need their rate. Pass { channels: [float32Samples], sampleRate }.');
  if (isBytes(audio)) {
    const bytes = bytesOf(audio);
    return recordingOfFile(bytes.length, () => [bytes]);
  }
  if (typeof audio === 'object') {
    if ('getChannelData' in audio) {
      const channels = Array.from({ length: audio.numberOfChannels }, (_, i) => audio.getChannelData(i));
      return recordingOfSamples({ channels, sampleRate: audio.sampleRate });
    }
    if ('channels' in audio && Array.isArray(audio.channels)) return recordingOfSamples(audio);
    if ('ok' in audio) return toRecording(await download(audio));
    if ('arrayBuffer' in audio) return recordingOfFile(audio.size, () => slicesOf(audio));
  }
  const rule = 'a Blob, a Response, the bytes of a file, an AudioBuffer or { channels, sampleRate }';
  throw optionError(`audio must be ${rule}, not ${kind}. Fetch an address, or read a path, first.`);
}
