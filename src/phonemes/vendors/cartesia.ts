import { asPhonemes, fromColumns, hasKey, type MessageReader, type Timings } from './timings.js';

export interface CartesiaTimestamps {
  readonly word_timestamps?: { words: string[]; start: number[]; end: number[] } | null;
  readonly phoneme_timestamps?: { phonemes: string[]; start: number[]; end: number[] } | null;
}

/** Reads a `timestamps` or `phoneme_timestamps` message. Its times count from the start of the context. */
export function cartesiaTimings({ word_timestamps: words, phoneme_timestamps: sounds }: CartesiaTimestamps): Timings {
  return {
    alphabet: 'ipa',
    words: words ? fromColumns("Cartesia's word_timestamps", [words.words, words.start, words.end]) : [],
    phonemes: sounds
      ? asPhonemes(fromColumns("Cartesia's phoneme_timestamps", [sounds.phonemes, sounds.start, sounds.end]))
      : [],
  };
}

export const cartesiaMessages: MessageReader = (fields) =>
  hasKey(fields, /^(word|phoneme)_timestamps$/) ? cartesiaTimings(fields) : undefined;
