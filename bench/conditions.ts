import { SIL } from '../src/core/visemes.js';
import { resample } from './audio.js';
import { FRAME, RATE } from './contenders/contender.js';
import type { Accepted } from './labels.js';

export interface Conditions {
  readonly gainDb: number;
  readonly telephone: boolean;
  /** Clips take these in turn. */
  readonly noises: readonly Float32Array[];
  readonly snrDb: number;
}

const TELEPHONE_RATE = 8000;
const TELEPHONE_LOW_HZ = 300;
const MU = 255;
/** How much further into its noise each clip starts. */
const NOISE_STRIDE = Math.round(3.7 * RATE);

const amplitude = (db: number) => 10 ** (db / 20);
const rms = (audio: Float32Array) => Math.sqrt(audio.reduce((sum, sample) => sum + sample * sample, 0) / audio.length);

export function atLevel(audio: Float32Array, dbfs: number): Float32Array {
  const gain = amplitude(dbfs) / (rms(audio) || 1);
  return audio.map((sample) => sample * gain);
}

/** The ratio compares the labelled speech, without its pauses, with the stretch of noise that is used. */
function addNoise(audio: Float32Array, frames: readonly Accepted[], noise: Float32Array, from: number, snrDb: number) {
  const speech = audio.filter((_, i) => (frames[Math.floor(i / FRAME)]?.[0] ?? SIL) !== SIL);
  const looped = audio.map((_, i) => noise[(from + i) % noise.length]);
  const scaled = atLevel(looped, 20 * Math.log10(rms(speech) || 0) - snrDb);
  return audio.map((sample, i) => sample + scaled[i]);
}

/** 8 kHz, a second-order high-pass at 300 Hz, and 8-bit µ-law steps. */
function overTelephone(audio: Float32Array): Float32Array {
  const k = Math.tan((Math.PI * TELEPHONE_LOW_HZ) / TELEPHONE_RATE);
  const scale = 1 / (1 + Math.SQRT2 * k + k * k);
  const [a1, a2] = [2 * (k * k - 1) * scale, (1 - Math.SQRT2 * k + k * k) * scale];
  let [first, second] = [0, 0];
  const narrow = resample(audio, RATE, TELEPHONE_RATE).map((input) => {
    const output = scale * input + first;
    first = -2 * scale * input - a1 * output + second;
    second = scale * input - a2 * output;
    const code = Math.round((127 * Math.log1p(MU * Math.min(1, Math.abs(output)))) / Math.log1p(MU));
    return (Math.sign(output) * ((1 + MU) ** (code / 127) - 1)) / MU;
  });
  return resample(narrow, TELEPHONE_RATE, RATE);
}

/** Noise is added in the room, then comes the line, then the gain. */
export function degrade(audio: Float32Array, frames: readonly Accepted[], index: number, conditions: Conditions) {
  const { gainDb, telephone, noises, snrDb } = conditions;
  const noise = noises[index % noises.length];
  const inRoom = noise ? addNoise(audio, frames, noise, index * NOISE_STRIDE, snrDb) : audio;
  const gain = amplitude(gainDb);
  return (telephone ? overTelephone(inRoom) : inRoom).map((sample) => Math.max(-1, Math.min(1, sample * gain)));
}
