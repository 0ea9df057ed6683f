import { FLACDecoder } from '@wasm-audio-decoders/flac';
import { join, NO_BYTES, textOf, viewOf } from '../io/bytes.js';
import type { Codec, CodecOutput, OnOutput } from './codec.js';

/** Reaches past the sample count of the first metadata block, in a bare stream or in Ogg. */
const HEAD_BYTES = 80;
/** Some taggers append an ID3v1 tag, which would cost the last frame. */
const END_TAG_BYTES = 128;

/** The CRC that ends each frame. Over any run of whole frames it comes to 0. */
const CRC = Uint16Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 8;
  for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc & 0x8000 ? 0x8005 : 0);
  return crc;
});

/** FLAC, bare or in Ogg. */
export async function createFlacCodec(onOutput: OnOutput): Promise<Codec> {
  const decoder = new FLACDecoder();
  await decoder.ready;
  let held = NO_BYTES;
  let statedSamples: number | undefined;
  let inMetadata = false;
  let toSkip = 0;
  let decoded = 0;
  let crc = 0;

  function decode(bytes: Uint8Array): Promise<CodecOutput> {
    for (let i = 0; i < bytes.length; i++) crc = ((crc << 8) & 0xffff) ^ CRC[(crc >> 8) ^ bytes[i]];
    return decoder.decode(bytes);
  }

  function emit(output: CodecOutput): void {
    decoded += output.channelData[0]?.length ?? 0;
    onOutput(output);
  }

  /** The decoder would search cover art for frames, slowly, and now and then find one. */
  function skipMetadata(): void {
    for (;;) {
      const skipped = Math.min(toSkip, held.length);
      toSkip -= skipped;
      held = held.subarray(skipped);
      if (!inMetadata || held.length < 4) return;
      inMetadata = held[0] < 128;
      toSkip = 4 + (viewOf(held).getUint32(0) & 0xffffff);
    }
  }

  return {
    async write(bytes) {
      held = join(held, bytes);
      if (statedSamples === undefined) {
        if (held.length < HEAD_BYTES) return;
        const start = textOf(held, 0, HEAD_BYTES - 22).indexOf('fLaC');
        statedSamples = viewOf(held).getUint32(start + 22);
        inMetadata = start === 0;
        toSkip = inMetadata ? 4 : 0;
      }
      skipMetadata();
      if (held.length < END_TAG_BYTES + 4) return;
      emit(await decode(held.subarray(0, -END_TAG_BYTES)));
      held = held.subarray(-END_TAG_BYTES);
    },
    async end() {
      const tagged = held.length >= END_TAG_BYTES && textOf(held, held.length - END_TAG_BYTES, 3) === 'TAG';
      if (statedSamples === undefined || held.length < 4) return false;
      emit(await decode(tagged ? held.subarray(0, -END_TAG_BYTES) : held));
      const rest = await decoder.flush();
      if (rest.errors.length) return false;
      emit(rest);
      // A file that was trimmed without encoding still states its old length, but its frames are whole.
      return decoded >= statedSamples || (decoded > 0 && crc === 0);
    },
    free: () => decoder.free(),
  };
}
