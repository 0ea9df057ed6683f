import { checkSampleRate } from '../../core/checks.js';
import { type MessageReader, refuseTimings, type Timings } from './timings.js';

export interface PiperAlignment {
  readonly phoneme: string;
  readonly num_samples: number;
}

/** Reads the `phoneme_alignments` of a sentence that starts at `offset` seconds. */
export function piperTimings(alignments: readonly PiperAlignment[], sampleRate: number, offset = 0): Timings {
  checkSampleRate(sampleRate);
  if (!Array.isArray(alignments)) refuseTimings("Piper's phoneme_alignments", 'be a list');
  let samples = 0;
  const phonemes = alignments.map((alignment: PiperAlignment, index) => {
    if (typeof alignment?.phoneme !== 'string' || !Number.isFinite(alignment.num_samples)) {
      refuseTimings(`Piper alignment ${index}`, 'have a phoneme and num_samples');
    }
    const start = offset + samples / sampleRate;
    samples += alignment.num_samples;
    return { symbol: alignment.phoneme, start, end: offset + samples / sampleRate };
  });
  return { alphabet: 'ipa', phonemes };
}

export const piperMessages: MessageReader = ({ phoneme_alignments: alignments, sample_rate: rate }, offset) =>
  alignments === undefined ? undefined : piperTimings(alignments as PiperAlignment[], rate as number, offset);
