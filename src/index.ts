export type { AudioChunk, AudioFormat, Encoding } from './audio/types.js';
export type { BlendOptions, Style } from './blend/options.js';
export { ARTICULATORS, type Articulator } from './core/articulators.js';
export { type ErrorCode, LipSyncError } from './core/errors.js';
export type { MouthPose, Pose, TimedWord } from './core/pose.js';
export type { Tier } from './core/tiers.js';
export type { Decibels, Hertz, Milliseconds, Seconds } from './core/units.js';
export { VISEMES, type Viseme } from './core/visemes.js';
export { createLipSync } from './live/create-lip-sync.js';
export type { ChunkSource, Line, LineEvents, LineResult, SpeakOptions } from './live/speak/line-types.js';
export type {
  ConnectOptions,
  ContextLike,
  LipSync,
  LipSyncEvents,
  LipSyncOptions,
  Microphone,
  MicrophoneOptions,
  NodeLike,
  Settings,
  Source,
  Status,
  Trace,
} from './live/types.js';
export type { Alphabet, TimedPhoneme } from './phonemes/types.js';
