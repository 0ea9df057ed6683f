import { MAX_SAMPLE_RATE, MIN_SAMPLE_RATE } from '../core/checks.js';
import { viewOf } from '../io/bytes.js';
import { refuse } from './chunks.js';
import { RiffReader } from './riff.js';
import { createSampleReader, int24, MAX_CHANNELS, type OnAudio, SAMPLE_TYPES, type SampleType } from './samples.js';
import type { StreamDecoder } from './types.js';

const EXTENSIBLE = 0xfffe;

/** 24 bits in a 4-byte slot belong at its top, but some writers put them at the bottom and leave the top byte zero. */
function paddedInt24(): SampleType {
  let topUsed = false;
  let bottomUsed = false;
  const read = (view: DataView, at: number) => {
    topUsed ||= view.getUint8(at + 3) > 0;
    bottomUsed ||= view.getUint8(at) > 0;
    return int24(view, bottomUsed && !topUsed ? at : at + 1);
  };
  return [4, read];
}

function readFormat(bytes: Uint8Array, onAudio: OnAudio): (bytes: Uint8Array) => void {
  const view = viewOf(bytes);
  const word = (at: number) => (at + 2 <= bytes.length ? view.getUint16(at, true) : 0);
  const extensible = word(0) === EXTENSIBLE;
  const tag = word(extensible ? 24 : 0);
  const channels = word(2);
  const sampleRate = word(4) + word(6) * 65536;
  const bits = word(14);
  if (!channels || channels > MAX_CHANNELS || sampleRate < MIN_SAMPLE_RATE || sampleRate > MAX_SAMPLE_RATE) {
    refuse(
      `The WAV header states ${channels} channels at ${sampleRate} Hz. ` +
        `Use 1 to ${MAX_CHANNELS} channels at ${MIN_SAMPLE_RATE} to ${MAX_SAMPLE_RATE} Hz.`,
    );
  }
  const slotBits = 8 * Math.max(Math.ceil(bits / 8), Math.floor(word(12) / channels));
  let type = SAMPLE_TYPES[{ 1: `pcm${slotBits}`, 3: `float${slotBits}`, 6: 'alaw', 7: 'mulaw' }[tag] ?? ''];
  if (tag === 1 && slotBits === 32 && (extensible ? word(18) : bits) === 24) {
    type = extensible ? paddedInt24() : [4, int24];
  }
  if (!type) refuse(`WAV format 0x${tag.toString(16)} with ${bits} bits is not supported. Save it as PCM or float.`);
  return createSampleReader(type, channels, sampleRate, onAudio);
}

/** Reads a WAV stream, or several in a row. With `whole`, less audio than the header states is an error. */
export function createWavDecoder(onAudio: OnAudio, whole: boolean): StreamDecoder {
  let readSamples: ((bytes: Uint8Array) => void) | undefined;
  const riff = new RiffReader((id, piece) => {
    if (id === 'fmt ') readSamples = readFormat(piece, onAudio);
    if (id !== 'data') return;
    if (!readSamples) refuse('The WAV has no format chunk before its audio. Export it again.');
    readSamples(piece);
  });
  return {
    write(chunk) {
      riff.write(chunk as Uint8Array);
      if (riff.lost && !riff.foundData) refuse('The WAV header is damaged. Export the audio again.');
    },
    end() {
      if (!riff.foundData) refuse('The WAV is cut off before its audio starts. Fetch or export it again.');
      if (whole && riff.id === 'data' && riff.left > 0 && riff.left < Infinity) {
        refuse(`The WAV is cut off: ${riff.left} bytes of its audio are missing. Copy or export it again.`);
      }
    },
    abort() {},
  };
}
