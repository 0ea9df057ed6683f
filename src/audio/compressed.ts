import { MAX_SAMPLE_RATE, MIN_SAMPLE_RATE } from '../core/checks.js';
import { LipSyncError, notLoaded } from '../core/errors.js';
import { createTurns } from '../core/turns.js';
import { join, NO_BYTES, textOf } from '../io/bytes.js';
import { refuse } from './chunks.js';
import type { Codec, CodecOutput, OnOutput } from './codec.js';
import type { OnAudio } from './samples.js';
import { framesFollow, sniff, tagLength } from './sniff.js';

const SLICE_BYTES = 8192;
/** How far into a stream with no signature the first MP3 frame may be. */
const MP3_SEARCH_BYTES = 8192;
const EMPTY_MODULE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);

type CodecFactory = (onOutput: OnOutput, whole: boolean) => Codec | Promise<Codec>;

const CODECS = {
  MP3: async () => (await import('./mp3.js')).createMp3Codec,
  Opus: async () => (await import('./opus.js')).createOpusCodec,
  Vorbis: async () => (await import('./vorbis.js')).createVorbisCodec,
  FLAC: async () => (await import('./flac.js')).createFlacCodec,
} satisfies Record<string, () => Promise<CodecFactory>>;

type CodecName = keyof typeof CODECS;

/** Undefined while more bytes are needed. */
function nameCodec(bytes: Uint8Array, ended: boolean, whole: boolean): CodecName | undefined {
  const content = sniff(bytes, ended, false);
  if (!content || content === 'MP3' || content === 'FLAC') return content;
  if (content === 'Ogg') {
    if (bytes.length < 64 && !ended) return undefined;
    const packet = textOf(bytes, 27 + bytes[26], 8);
    if (packet === 'OpusHead') return 'Opus';
    if (packet.startsWith('vorbis', 1)) return 'Vorbis';
    if (packet.startsWith('FLAC', 1)) return 'FLAC';
    refuse('This Ogg stream does not start with Opus, Vorbis or FLAC audio. Pass it from its first byte.');
  }
  if (content !== 'unknown') refuse(`${content} after an ID3 tag is not supported. Use WAV, MP3, Ogg or FLAC.`);
  for (let at = 0; at < MP3_SEARCH_BYTES; at++) {
    const found = framesFollow(bytes, at, false);
    if (found) return 'MP3';
    if (found === undefined && !ended) return undefined;
  }
  const orRaw = whole ? '' : ', or for raw samples set encoding and sampleRate';
  return refuse(`This is not WAV, FLAC, MP3 or Ogg audio. Convert it${orRaw}.`);
}

/** Where WebAssembly is blocked the decoders do not fail: they never become ready. */
async function checkWebAssembly(name: CodecName): Promise<void> {
  if (typeof WebAssembly === 'undefined') {
    throw new LipSyncError('unsupported', `Decoding ${name} needs WebAssembly, which is off here. Use PCM or WAV.`);
  }
  await WebAssembly.compile(EMPTY_MODULE).catch((cause) => {
    const message = `The Content Security Policy blocks the ${name} decoder. Add 'wasm-unsafe-eval' to script-src, or use PCM or WAV.`;
    throw new LipSyncError('blocked-by-csp', message, { cause });
  });
}

/** Tells the codec by content, loads only that one, and feeds it in slices. Calls must not overlap. */
export class CompressedDecoder {
  #head = NO_BYTES;
  #tagBytesLeft = 0;
  #name: CodecName | undefined;
  #codec: Codec | undefined;
  #outputs: CodecOutput[] = [];
  #busy = false;
  #closed = false;
  readonly #giveWay = createTurns();
  readonly #onAudio: OnAudio;
  readonly #whole: boolean;

  constructor(onAudio: OnAudio, whole: boolean) {
    this.#onAudio = onAudio;
    this.#whole = whole;
  }

  write(bytes: Uint8Array): Promise<void> {
    return this.#run(async () => {
      for (let at = 0; at < bytes.length && !this.#closed; at += SLICE_BYTES) {
        await this.#take(bytes.subarray(at, at + SLICE_BYTES), false);
        await this.#giveWay();
      }
    });
  }

  end(): Promise<void> {
    return this.#run(async () => {
      if (this.#tagBytesLeft) refuse('The MP3 is cut off before its sound starts. Fetch or export it again.');
      if (!this.#codec) await this.#take(NO_BYTES, true);
      const complete = await this.#call((codec) => codec.end());
      if (this.#whole && !complete) refuse(`The ${this.#name} audio is cut off or has a gap. Copy or export it again.`);
      this.#closed = true;
    });
  }

  abort(): void {
    this.#closed = true;
    if (this.#busy) return;
    this.#codec?.free();
    this.#codec = undefined;
  }

  async #run(step: () => Promise<void>): Promise<void> {
    if (this.#closed) return;
    this.#busy = true;
    try {
      await step();
    } catch (error) {
      this.#closed = true;
      throw error;
    } finally {
      this.#busy = false;
      if (this.#closed) this.abort();
    }
  }

  async #take(chunk: Uint8Array, ended: boolean): Promise<void> {
    let bytes = chunk;
    if (!this.#codec) {
      bytes = this.#head = this.#skipTags(join(this.#head, chunk));
      this.#name = nameCodec(bytes, ended, this.#whole);
      if (!this.#name) return;
      this.#codec = await this.#load(this.#name);
      this.#head = NO_BYTES;
    }
    await this.#call((codec) => codec.write(bytes));
  }

  #skipTags(chunk: Uint8Array): Uint8Array {
    let bytes = chunk;
    for (;;) {
      const skipped = Math.min(this.#tagBytesLeft, bytes.length);
      this.#tagBytesLeft -= skipped;
      bytes = bytes.subarray(skipped);
      if (sniff(bytes, false, false) !== 'ID3') return bytes;
      this.#tagBytesLeft = tagLength(bytes);
    }
  }

  async #load(name: CodecName): Promise<Codec> {
    await checkWebAssembly(name);
    try {
      const create: CodecFactory = await CODECS[name]();
      return await create((output) => this.#outputs.push(output), this.#whole);
    } catch (cause) {
      throw notLoaded(`${name} decoder`, cause, ', or use PCM');
    }
  }

  /** Runs the codec, then hands on its output, so that an error of the receiver is never blamed on the audio. */
  async #call<T>(step: (codec: Codec) => Promise<T>): Promise<T> {
    const damaged = `The ${this.#name} audio is damaged. Fetch or export it again.`;
    let result: T;
    try {
      result = await step(this.#codec as Codec);
    } catch (cause) {
      if (cause instanceof LipSyncError) throw cause;
      refuse(damaged, cause);
    }
    const outputs = this.#outputs.splice(0);
    if (outputs.some(({ errors }) => errors.length)) refuse(damaged);
    for (const { channelData, sampleRate } of outputs) {
      if (!channelData[0]?.length || this.#closed) continue;
      if (!(sampleRate >= MIN_SAMPLE_RATE && sampleRate <= MAX_SAMPLE_RATE)) {
        refuse(`The audio's rate is ${sampleRate} Hz. Use ${MIN_SAMPLE_RATE} to ${MAX_SAMPLE_RATE} Hz.`);
      }
      const owned = (samples: Float32Array) => samples.byteLength === samples.buffer.byteLength;
      this.#onAudio({
        channels: channelData.map((samples) => (owned(samples) ? samples : samples.slice())),
        sampleRate,
      });
    }
    return result;
  }
}
