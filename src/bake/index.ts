export { decodeAudio, decodeAudioStream } from '../audio/decoder.js';
export type { DecodedAudio } from '../audio/types.js';
export type { Timings } from '../phonemes/vendors/timings.js';
export { bake } from './bake.js';
export { readTranscript, type TranscriptOptions } from './read-transcript.js';
export { readTimings, type TimingOptions } from './timings/read-timings.js';
export type { BakeAudio, BakeOptions, BakeResult, BakeWarning } from './types.js';
