import { ARTICULATOR_COUNT } from './articulators.js';
import { optionError } from './errors.js';
import type { Seconds } from './units.js';
import { SIL, VISEME_COUNT } from './visemes.js';

/** A word and when it is said, in seconds from the start of its line or track. */
export interface TimedWord {
  readonly text: string;
  readonly start: Seconds;
  readonly end: Seconds;
}

/** The mouth at one moment. Whatever yields a pose reuses it, so copy what you keep. */
export interface Pose {
  /** Which sound it is: weights that sum to 1; `visemes[i]` belongs to `VISEMES[i]`. */
  readonly visemes: Float32Array;
  /**
   * How the mouth stands: values from 0 to 1; `mouth[i]` belongs to `ARTICULATORS[i]`. Every pose from lipstream
   * has it. Rigs show `visemes` instead where it is left out, or where you have written to them.
   */
  readonly mouth?: Float32Array | undefined;
  /** How far rigs follow `mouth` rather than `visemes`, 0 to 1. It is 0 in the `crisp` style. Default 1. */
  coarticulation?: number | undefined;
  /** Loudness of the sound: 0 at -60 dBFS or below, 1 at full scale. */
  level: number;
  /** True during speech, short gaps included. */
  speaking: boolean;
  /** The word being heard, where word times are known. */
  word?: TimedWord | undefined;
}

/** The part of a pose that shapes a mouth. */
export type MouthPose = Pick<Pose, 'visemes' | 'mouth' | 'coarticulation'>;

/** A pose of our own making. */
export interface FullPose extends Pose {
  readonly mouth: Float32Array;
  coarticulation: number;
}

/** For each `mouth` of ours, the visemes that it was made with. */
const madeWith = new WeakMap<object, Float32Array>();

export function createRestPose(): FullPose {
  const visemes = new Float32Array(VISEME_COUNT);
  visemes[SIL] = 1;
  const mouth = new Float32Array(ARTICULATOR_COUNT);
  madeWith.set(mouth, visemes.slice());
  return { visemes, mouth, coarticulation: 1, level: 0, speaking: false, word: undefined };
}

/** Call after writing a pose, so that a caller's later change to its visemes can be told. */
export function finishPose(pose: FullPose): void {
  madeWith.get(pose.mouth)?.set(pose.visemes);
}

/** The pose's articulators, unless it has none or they no longer belong to its visemes. */
export function ownMouth<Values extends ArrayLike<number>>({
  mouth,
  visemes,
}: {
  visemes: Values;
  mouth?: Values | undefined;
}): Values | undefined {
  const original = mouth && madeWith.get(mouth);
  for (let v = 0; original && v < VISEME_COUNT; v++) if (original[v] !== visemes[v]) return undefined;
  return mouth;
}

export function checkPose(pose: MouthPose): void {
  if (pose?.visemes?.length !== VISEME_COUNT) {
    throw optionError('A pose has 15 weights in `visemes`. Pass the whole result of sample().');
  }
  if (pose.mouth && pose.mouth.length !== ARTICULATOR_COUNT) {
    throw optionError('A pose has 8 values in `mouth`, one for each of ARTICULATORS, or none.');
  }
}
