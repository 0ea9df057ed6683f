import { join, NO_BYTES, viewOf } from '../io/bytes.js';
import type { DecodedAudio } from './types.js';

export const MAX_CHANNELS = 256;

export type OnAudio = (audio: DecodedAudio) => void;

/** How one sample is stored: its size in bytes, and how to read it as a number from -1 to 1. */
export type SampleType = readonly [size: number, read: (view: DataView, at: number) => number];

const finite = (value: number): number => (Math.abs(value) < 1e30 ? value : 0);

function mulaw(view: DataView, at: number): number {
  const code = ~view.getUint8(at);
  const magnitude = ((((code & 15) << 3) + 132) << ((code >> 4) & 7)) - 132;
  return (code & 128 ? -magnitude : magnitude) / 32768;
}

function alaw(view: DataView, at: number): number {
  const code = view.getUint8(at) ^ 0x55;
  const segment = (code >> 4) & 7;
  const step = ((code & 15) << 4) + 8;
  const magnitude = segment ? (step + 256) << (segment - 1) : step;
  return (code & 128 ? magnitude : -magnitude) / 32768;
}

export const int24 = (view: DataView, at: number): number =>
  ((view.getInt8(at + 2) << 16) | view.getUint16(at, true)) / 2 ** 23;

export const SAMPLE_TYPES: Readonly<Record<string, SampleType>> = {
  pcm8: [1, (view, at) => view.getUint8(at) / 128 - 1],
  pcm16: [2, (view, at) => view.getInt16(at, true) / 32768],
  pcm24: [3, int24],
  pcm32: [4, (view, at) => view.getInt32(at, true) / 2 ** 31],
  float32: [4, (view, at) => finite(view.getFloat32(at, true))],
  float64: [8, (view, at) => finite(view.getFloat64(at, true))],
  mulaw: [1, mulaw],
  alaw: [1, alaw],
};

/** Outside the reader's closure, so that V8 optimises it once and not for each file. */
function readChannel(read: SampleType[1], view: DataView, from: number, stride: number, length: number): Float32Array {
  const samples = new Float32Array(length);
  for (let i = 0, at = from; i < length; i++, at += stride) samples[i] = read(view, at);
  return samples;
}

/** Returns a function that takes interleaved bytes, cut anywhere, and hands on the whole frames. */
export function createSampleReader(
  [size, read]: SampleType,
  channelCount: number,
  sampleRate: number,
  onAudio: OnAudio,
): (bytes: Uint8Array) => void {
  const stride = size * channelCount;
  let carried = NO_BYTES;
  return (chunk) => {
    const bytes = join(carried, chunk);
    const length = Math.floor(bytes.length / stride);
    carried = bytes.slice(length * stride);
    if (!length) return;
    const view = viewOf(bytes);
    const channels: Float32Array[] = [];
    for (let channel = 0; channel < channelCount; channel++) {
      channels.push(readChannel(read, view, channel * size, stride, length));
    }
    onAudio({ channels, sampleRate });
  };
}
