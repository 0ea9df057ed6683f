import type { Style } from '../blend/options.js';
import type { Articulator } from '../core/articulators.js';
import { optionError } from '../core/errors.js';
import type { Emotion } from '../core/face-pose.js';
import type { TimedWord } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import type { Viseme } from '../core/visemes.js';

/** Keys joined by straight lines. `times` are seconds and rise strictly; `values` run from 0 to 1. */
export interface Curve {
  readonly times: readonly number[];
  readonly values: readonly number[];
}

/** A stretch of time, in seconds. */
export interface Span {
  readonly start: Seconds;
  readonly end: Seconds;
}

/** One mouth drawing, held for a stretch of time. */
export interface Cue extends Span {
  readonly shape: string;
}

/** Where the names of stored cues come from: a rig preset of drawings, or the 15 visemes. */
export type ShapeSet = 'rhubarb' | 'preston-blair' | 'classic' | 'open-closed' | 'visemes';

/** The cues of a cue file. They start at 0, leave no gaps and end at the track's duration. */
export interface HeldCues {
  readonly set: ShapeSet;
  readonly cues: readonly Cue[];
  /** True if the file did not say when its last cue ends. A player holds that cue until the audio does. */
  readonly openEnded: boolean;
}

/** A correction by hand: for this stretch the mouth shows `viseme`, whatever was baked. */
export interface Edit extends Span {
  readonly viseme: Viseme;
}

/** From `start` on, the face shows this emotion. */
export interface EmotionCue {
  readonly start: Seconds;
  readonly emotion: Emotion | 'neutral';
}

/** The mouth through one line of speech. Plain data: it survives `postMessage`, and nothing here changes it. */
export interface Track {
  /** In seconds. */
  readonly duration: Seconds;
  /** A viseme without a curve stays at 0. */
  readonly curves: Readonly<Partial<Record<Viseme, Curve>>>;
  /** The articulators. One without a curve stays at 0. Without any, or once you replace `curves`, they are made from those. */
  readonly mouth?: Readonly<Partial<Record<Articulator, Curve>>> | undefined;
  /** The style that it was made in. Default `natural`. */
  readonly style?: Style | undefined;
  /** Loudness, on the scale of `Pose.level`. */
  readonly level?: Curve | undefined;
  /** When someone is speaking, short gaps included. Where unknown, a mouth that is not at rest is speaking. */
  readonly speech?: readonly Span[] | undefined;
  /** A track read from a cue file has these in place of curves. */
  readonly held?: HeldCues | undefined;
  readonly words: readonly TimedWord[];
  /** From tags in the transcript, in order. They show when the track is performed. */
  readonly emotions?: readonly EmotionCue[] | undefined;
  /** In order and never overlapping. They lie on top of the rest, so a rebake can keep them. */
  readonly edits: readonly Edit[];
  /** The name of the sound file, for formats that record it. */
  readonly audio?: string | undefined;
}

export const MAX_DURATION = 24 * 3600;
export const DEFAULT_TOLERANCE = 0.015;
export const MAX_FPS = 240;

/** Times are kept to a millisecond and weights to a thousandth. */
export function toThousandth(value: number): number {
  return Math.round(value * 1000) / 1000;
}

export function clamp01(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}

/** For each `mouth` of ours, the visemes' curves that it was made with. */
const madeWith = new WeakMap<object, object>();

/** Call on a new track, so that a caller's later change of its curves can be told. */
export function finishTrack(track: Track): Track {
  if (track.mouth) madeWith.set(track.mouth, track.curves);
  return track;
}

/** The track's articulators, unless it has none or they no longer belong to its visemes. */
export function ownMouthCurves({ mouth, curves }: Track): Track['mouth'] {
  return mouth && (madeWith.get(mouth) ?? curves) === curves ? mouth : undefined;
}

export function emptyTrack(duration = 0): Track {
  return { duration, curves: {}, words: [], edits: [] };
}

export function checkTrack(track: Track): void {
  const timed = track?.duration >= 0 && track.duration <= MAX_DURATION;
  if (timed && track.curves && Array.isArray(track.words) && Array.isArray(track.edits) && !('format' in track)) return;
  throw optionError("That is not a track. Get one from bake(), or from readTrack() of a file's text.");
}
