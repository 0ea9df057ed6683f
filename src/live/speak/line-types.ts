import type { AudioChunk, AudioFormat } from '../../audio/types.js';
import type { LipSyncError } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import type { Milliseconds } from '../../core/units.js';
import type { Alphabet, TimedPhoneme } from '../../phonemes/types.js';

export interface SpeakOptions extends AudioFormat {
  /** How long the first sound waits for more chunks, 0 to 500 ms. Default 30. */
  cushionMs?: Milliseconds | undefined;
  /** Fails the line once it has had its turn, and nothing to play, for this long: 250 ms or more. Default: never. */
  timeoutMs?: Milliseconds | undefined;
}

export interface FailOptions {
  /** Plays what has arrived first. */
  playOut?: boolean | undefined;
}

export type ChunkSource = ReadableStream<AudioChunk> | Response | AsyncIterable<AudioChunk>;

export interface LineResult {
  /** Whole milliseconds of this line that were played; stalls and pauses do not count. */
  readonly playedMs: Milliseconds;
  readonly reason: 'finished' | 'cancelled' | 'failed';
  /** False when none of it was played. */
  readonly started: boolean;
  /** Why it failed. */
  readonly error?: LipSyncError;
}

/** `start`, `stall`, `resume` and `end` fire when the listener hears them. */
export interface LineEvents {
  start: undefined;
  stall: undefined;
  resume: undefined;
  end: LineResult;
  /** Unknown phoneme symbols, times far past the end of the audio, or a long wait that holds up other lines. */
  warning: LipSyncError;
}

/** One utterance. Lines play in the order they were opened. Times are seconds from its first sample. */
export interface Line {
  /** Queues a chunk. Bad audio fails the line and throws; after `cancel()` chunks are dropped. */
  write(chunk: AudioChunk): void;
  /** Writes all of `source` with back-pressure, then ends the line. Resolves as `done` does, but rejects if the line fails. */
  pipe(source: ChunkSource): Promise<LineResult>;
  /** Says that no more audio is coming. */
  end(): void;
  /** Fades out at once. */
  cancel(): void;
  /** Ends the line as `failed`, for a source that broke. */
  fail(error: unknown, options?: FailOptions): void;
  /** Adds phoneme times, before, with or after their audio. Returns the symbols that it did not know. */
  addPhonemes(phonemes: readonly TimedPhoneme[], alphabet: Alphabet): string[];
  /** Adds word times, which `sample().word` follows. */
  addWords(words: readonly TimedWord[]): void;
  /** Adds times of single characters, which are joined into words across calls. */
  addCharacters(characters: readonly TimedWord[]): void;
  /** Milliseconds heard so far. */
  readonly playedMs: Milliseconds;
  /** Resolves, and never rejects, once the end has been heard. */
  readonly done: Promise<LineResult>;
  /** Returns a function that removes the listener. */
  on<K extends keyof LineEvents>(event: K, listener: (detail: LineEvents[K]) => void): () => void;
}
