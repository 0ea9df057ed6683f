import { readdirSync, readFileSync } from 'node:fs';
import { extname, join, parse } from 'node:path';
import { Kernel } from '../src/analysis/kernel.js';
import { Resampler, ResamplerSpace } from '../src/analysis/resampler.js';
import { decodeAudio } from '../src/audio/decoder.js';
import { messageOf } from '../src/core/errors.js';
import wasm from '../src/generated/kernel.js';
import { RATE } from './contenders/contender.js';

const SUFFIXES = ['.wav', '.flac', '.mp3', '.ogg', '.oga', '.opus'];
const FILTER_SPAN = 64;
const space = new ResamplerSpace(new Kernel(wasm()));

/** With no delay, so that labels still fit. */
export function resample(audio: Float32Array, from: number, to: number): Float32Array {
  if (from === to) return audio;
  const resampler = new Resampler(space, from, to, FILTER_SPAN, 'conversion');
  const out = new Float32Array(Math.floor((audio.length * to) / from));
  for (let written = 0, read = 0; read < out.length; ) {
    const { room, filled, buffer } = resampler;
    buffer.fill(0, filled).set(audio.subarray(written, written + room), filled);
    resampler.filled += room;
    written += room;
    read += resampler.read(out, read, out.length - read);
  }
  return out;
}

/** Paths of the audio files in a folder, at any depth, by name without the suffix. */
export function findAudio(folder: string): Map<string, string> {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => SUFFIXES.includes(extname(path).toLowerCase()) && !parse(path).name.startsWith('.'))
    .sort();
  if (paths.length === 0) throw new Error(`${folder} has no audio files (${SUFFIXES.join(' ')}).`);
  return new Map(paths.map((path) => [parse(path).name, join(folder, path)]));
}

/** Mono, at 48 kHz. */
export async function readAudio(path: string): Promise<Float32Array> {
  const { channels, sampleRate } = await decodeAudio(readFileSync(path)).catch((cause) => {
    throw new Error(`${path}: ${messageOf(cause)}`, { cause });
  });
  const mono = channels.reduce((sum, channel) => sum.map((sample, i) => sample + channel[i]));
  return resample(
    mono.map((sample) => sample / channels.length),
    sampleRate,
    RATE,
  );
}
