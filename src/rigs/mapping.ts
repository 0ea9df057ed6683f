import type { Articulator } from '../core/articulators.js';
import type { Viseme } from '../core/visemes.js';

/** Something on a face that takes a number: a morph target, an expression, a parameter or a drawing. */
export interface Channel {
  readonly name: string;
  /** Other names that avatars give it. */
  readonly aliases?: readonly string[] | undefined;
  /** Default 0. */
  readonly min?: number | undefined;
  /** Default 1. */
  readonly max?: number | undefined;
  /** Added to the channel at all times. Default 0. */
  readonly offset?: number | undefined;
  /**
   * A channel that this one works against, as ARKit's `mouthClose` does `jawOpen`. It then follows that one's tuning,
   * and a face that lacks it is driven by the mapping's visemes. Version 2.
   */
  readonly undoes?: string | undefined;
}

/** Weights by channel name. */
export type Weights = Readonly<Record<string, number>>;

/** How poses become the channels of one kind of face. Plain data, so it can be stored as JSON. */
export interface Mapping {
  readonly format: 'lipstream.mapping';
  readonly version: 1 | 2;
  readonly name: string;
  readonly channels: readonly Channel[];
  /** What each viseme sets at full weight. `{}` sets nothing; a viseme left out borrows from its neighbours. */
  readonly visemes: Readonly<Partial<Record<Viseme, Weights>>>;
  /** What each articulator adds at 1. A channel named here uses `visemes` only for poses that do. Version 2. */
  readonly articulators?: Readonly<Partial<Record<Articulator, Weights>>> | undefined;
  /** The channels are scaled down together when their sum passes this. */
  readonly maxTotal?: number | undefined;
}

/** A shape that fires on a combination of channels. */
export interface Corrective {
  readonly channel: string;
  /** The channels whose product drives it. */
  readonly when: readonly string[];
  /** Default 1. */
  readonly weight?: number | undefined;
}

export interface ChannelTuning {
  readonly gain?: number | undefined;
  readonly min?: number | undefined;
  readonly max?: number | undefined;
}

/** Edits for one face. They go by name, so they outlive a new preset or a new export of the model. */
export interface Tuning {
  readonly format: 'lipstream.tuning';
  readonly version: 1;
  /** The size of all movement but the closures PP and FF, 0 to 4. Default 1. */
  readonly gain?: number | undefined;
  /** From -1 to 1: how much more the face's left side moves than its right. Default 0. */
  readonly asymmetry?: number | undefined;
  /** A gain for single visemes, 0 to 4. */
  readonly visemes?: Readonly<Partial<Record<Viseme, number>>> | undefined;
  readonly channels?: Readonly<Record<string, ChannelTuning>> | undefined;
  readonly correctives?: readonly Corrective[] | undefined;
}

/** Tuning written in code needs no format or version. */
export type TuningOptions = Partial<Tuning>;
