import type { DecodedAudio } from '../audio/types.js';
import type { BlendOptions } from '../blend/options.js';
import type { Hertz } from '../core/units.js';
import type { Timings } from '../phonemes/vendors/timings.js';
import type { Track } from '../tracks/track.js';

/** The part of an `AudioBuffer` that baking reads. */
interface AudioBufferLike {
  readonly sampleRate: Hertz;
  readonly numberOfChannels: number;
  getChannelData(channel: number): Float32Array;
}

/** A WAV, FLAC, MP3, Ogg Vorbis or Opus file, or samples from -1 to 1. */
export type BakeAudio = Blob | Response | ArrayBuffer | ArrayBufferView | AudioBufferLike | DecodedAudio;

/** Give `audio`, `timings` or both. */
export interface BakeOptions extends BlendOptions {
  audio?: BakeAudio | undefined;
  /** What is said. It gives word times, and in English better shapes. Where `timings` have words, those win. */
  text?: string | undefined;
  /** The language of `text`, such as `en-GB` or `ja`. Default: English, unless the script is not Latin. */
  language?: string | undefined;
  /** Timed phonemes or words, or the contents of a file that `readTimings` reads. */
  timings?: Timings | string | ArrayBuffer | ArrayBufferView | undefined;
  /** Whose lines to take from a timing file of a dialogue. */
  speaker?: string | undefined;
  /** Show what listening would, with its lag, in place of what speaking would. Takes audio alone. */
  live?: boolean | undefined;
  /** How far a thinned curve may stray from its frames, 0 to 0.5. Default 0.015. */
  tolerance?: number | undefined;
  /** The bytes of a model file, in place of the built-in one. */
  model?: ArrayBuffer | Uint8Array | undefined;
  /** Called with a share that rises from 0 to 1. */
  onProgress?: ((share: number) => void) | undefined;
  /** Aborting rejects the bake with the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface BakeWarning {
  readonly code: 'silent' | 'no-speech' | 'transcript-ignored' | 'unknown-phonemes' | 'timings-past-end';
  readonly message: string;
}

export interface BakeResult {
  readonly track: Track;
  readonly warnings: readonly BakeWarning[];
}
