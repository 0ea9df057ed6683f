import type { Seconds } from '../core/units.js';

/** Phoneme alphabets, and the vendors' own viseme ids. */
export type Alphabet = 'arpabet' | 'ipa' | 'sampa' | 'oculus' | 'azure' | 'polly';

/** Times are seconds from the start of the line. Without `end`, it lasts until the next one starts. */
export interface TimedPhoneme {
  readonly symbol: string | number;
  readonly start: Seconds;
  readonly end?: Seconds | undefined;
}

/** A stretch of time, in seconds, that shows `VISEMES[viseme]`. */
export interface VisemeSpan {
  readonly viseme: number;
  /** `SCHWA` or `LATERAL`, where the phoneme is one. */
  readonly finer?: number | undefined;
  readonly start: Seconds;
  readonly end: Seconds;
}
