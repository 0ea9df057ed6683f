import { checkOneOf, checkRange, checkSampleRate } from '../core/checks.js';
import { notLoaded, optionError } from '../core/errors.js';
import { classOf, join, NO_BYTES } from '../io/bytes.js';
import { openStream } from '../io/streams.js';
import { refuse, toBytes } from './chunks.js';
import { createSampleReader, MAX_CHANNELS, type OnAudio, SAMPLE_TYPES } from './samples.js';
import { type Content, checkSampleType, sniff } from './sniff.js';
import type { AudioChunk, AudioFormat, DecodedAudio, Encoding, StreamDecoder } from './types.js';
import { createWavDecoder } from './wav.js';

const ENCODINGS: readonly Encoding[] = ['pcm16', 'float32', 'mulaw', 'alaw', 'wav', 'mp3', 'opus', 'auto'];
const COMPRESSED: readonly Content[] = ['MP3', 'ID3', 'Ogg', 'FLAC', 'unknown'];
const ARRAY_ENCODINGS: Readonly<Record<string, Encoding>> = { Int16Array: 'pcm16', Float32Array: 'float32' };

function createRawDecoder(encoding: Encoding, read: (bytes: Uint8Array) => void): StreamDecoder {
  let trusted = encoding !== 'pcm16' && encoding !== 'float32';
  let held = NO_BYTES;
  const take = (chunk: Uint8Array, ended: boolean): undefined => {
    const bytes = join(held, chunk);
    const safe = trusted ? Infinity : checkSampleType(bytes, encoding === 'float32', ended);
    trusted = safe === Infinity;
    held = bytes.slice(safe);
    read(bytes.subarray(0, safe));
  };
  return { write: (chunk) => take(chunk as Uint8Array, false), end: () => take(NO_BYTES, true), abort() {} };
}

/** Queues calls behind the download of the codecs. */
function createLazyDecoder(onAudio: OnAudio, whole: boolean): StreamDecoder {
  const loading = import('./compressed.js').then(
    ({ CompressedDecoder }) => new CompressedDecoder(onAudio, whole),
    (cause) => Promise.reject(notLoaded('audio decoder', cause, ', or use PCM')),
  );
  let queue: Promise<unknown> = loading;
  const enqueue = (step: (decoder: Awaited<typeof loading>) => Promise<void>) => {
    const result = queue.then(() => loading).then(step);
    // A caller may await only its last call, which then fails with the first error.
    result.catch(() => {});
    queue = result;
    return result;
  };
  return {
    write(chunk) {
      const bytes = (chunk as Uint8Array).slice();
      return enqueue((decoder) => decoder.write(bytes));
    },
    end: () => enqueue((decoder) => decoder.end()),
    abort() {
      loading.then((decoder) => decoder.abort()).catch(() => {});
    },
  };
}

/**
 * Content decides over `format`: a WAV header is obeyed in any stream, and any container in a stream that expects one.
 * With `whole`, the bytes are a complete file, so one that is empty or cut off is an error.
 */
export function createDecoder(format: AudioFormat, onAudio: OnAudio, whole = false): StreamDecoder {
  const encoding = checkOneOf('encoding', format.encoding ?? 'pcm16', ENCODINGS);
  const channels = checkRange('channels', format.channels ?? 1, 1, MAX_CHANNELS);
  if (channels % 1) throw optionError(`channels must be a whole number, not ${channels}.`);
  const rawType = SAMPLE_TYPES[encoding];
  const rawRate = rawType ? checkSampleRate(format.sampleRate) : 0;
  let head = NO_BYTES;
  let inner: StreamDecoder | undefined;
  let sampleRate = 0;
  let closed = false;
  let aborted = false;

  const emit: OnAudio = (audio) => {
    sampleRate ||= audio.sampleRate;
    if (audio.sampleRate !== sampleRate) {
      refuse(`The audio changes from ${sampleRate} to ${audio.sampleRate} Hz. Pass each part on its own.`);
    }
    if (!aborted) onAudio(audio);
  };

  function open(content: Content): StreamDecoder {
    if (content === 'WAV') return createWavDecoder(emit, whole);
    if (content === 'text') {
      const text = new TextDecoder().decode(head.subarray(0, 200)).replace(/[\s\p{C}]+/gu, ' ');
      refuse(`This is text, not audio. Check where it came from; it reads: ${text.trim()}`);
    }
    if (!COMPRESSED.includes(content)) refuse(`${content} audio is not supported. Use WAV, MP3, Ogg, FLAC or PCM.`);
    if (!rawType) return createLazyDecoder(emit, whole);
    if (content !== 'unknown') {
      refuse(`This is ${content === 'ID3' ? 'MP3' : content} audio, not ${encoding}. Set encoding: 'auto'.`);
    }
    return createRawDecoder(encoding, createSampleReader(rawType, channels, rawRate, emit));
  }

  function take(chunk: Uint8Array, ended: boolean): Promise<void> | undefined {
    if (inner) return inner.write(chunk);
    const bytes = join(head, chunk);
    head = bytes;
    const content = sniff(bytes, ended, encoding.endsWith('law'));
    if (content) inner = open(content);
    head = content ? NO_BYTES : bytes.slice();
    return inner?.write(bytes);
  }

  function abort(): void {
    closed = aborted = true;
    inner?.abort();
  }

  /** Nothing is decoded after an error, since it could be noise. */
  function guarded(step: () => Promise<void> | undefined): Promise<void> | undefined {
    if (closed) return undefined;
    try {
      return step();
    } catch (error) {
      abort();
      throw error;
    }
  }

  return {
    write: (chunk) =>
      guarded(() => {
        const kind = classOf(chunk);
        const needed = ARRAY_ENCODINGS[kind];
        if (rawType && /^(Float|Big|Int16|Int32)/.test(kind) && needed !== encoding) {
          const cure = needed ? `Set encoding: '${needed}'` : 'Pass bytes, an Int16Array or a Float32Array';
          refuse(`The samples of this ${kind} are not ${encoding}. ${cure}.`);
        }
        return take(toBytes(chunk), false);
      }),
    end: () =>
      guarded(() => {
        closed = true;
        if (head.length) take(NO_BYTES, true);
        if (whole && !inner) refuse('The audio is empty: it has no bytes. Copy or export it again.');
        return inner?.end();
      }),
    abort,
  };
}

/** Decodes a whole WAV, FLAC, MP3, Ogg Vorbis or Opus file. */
export async function decodeAudio(bytes: AudioChunk): Promise<DecodedAudio> {
  const parts: DecodedAudio[] = [];
  const decoder = createDecoder({ encoding: 'auto' }, (audio) => parts.push(audio), true);
  decoder.write(bytes);
  await decoder.end();
  if (!parts.length) refuse('The audio is empty: it has no samples. Record or export it again.');
  if (parts.length === 1) return parts[0];
  const length = parts.reduce((sum, part) => sum + part.channels[0].length, 0);
  const channels = parts[0].channels.map((_, channel) => {
    const samples = new Float32Array(length);
    let at = 0;
    for (const part of parts) {
      samples.set(part.channels[channel] ?? part.channels[0], at);
      at += part.channels[0].length;
    }
    return samples;
  });
  return { channels, sampleRate: parts[0].sampleRate };
}

/** Decodes a stream of any of those formats as it arrives, such as the body of a response. */
export async function* decodeAudioStream(
  stream: ReadableStream<AudioChunk> | AsyncIterable<AudioChunk>,
): AsyncGenerator<DecodedAudio> {
  const chunks = openStream<AudioChunk>(stream) ?? refuse('Pass a ReadableStream or an async iterable of bytes.');
  const ready: DecodedAudio[] = [];
  const decoder = createDecoder({ encoding: 'auto' }, (audio) => ready.push(audio));
  try {
    for await (const chunk of chunks) {
      await decoder.write(chunk);
      yield* ready.splice(0);
    }
    await decoder.end();
    yield* ready;
  } finally {
    decoder.abort();
    Promise.resolve(chunks.stop()).catch(() => {});
  }
}
