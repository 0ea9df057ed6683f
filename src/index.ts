export { ARTICULATORS, type Articulator } from './articulators.js';
export type { AudioChunk, Encoding } from './audio/types.js';
export type { BlendOptions, Style } from './blend/options.js';
export { type ErrorCode, LipSyncError } from './errors.js';
export { createLipSync } from './live/create-lip-sync.js';
export type { ChunkSource, Line, LineEvents, LineResult, SpeakOptions } from './live/line-types.js';
export type {
  ConnectOptions,
  LipSync,
  LipSyncEvents,
  LipSyncOptions,
  Microphone,
  MicrophoneOptions,
  Settings,
  Source,
  Status,
  Tier,
  Trace,
} from './live/types.js';
export type { Alphabet, TimedPhoneme } from './phonemes/types.js';
export type { Pose, TimedWord } from './pose.js';
export { VISEMES, type Viseme } from './visemes.js';
