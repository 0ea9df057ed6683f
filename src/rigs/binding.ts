import type { FaceLayer, FacePose } from '../core/face-pose.js';
import type { Pose } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import type { Viseme } from '../core/visemes.js';
import type { Mapping, TuningOptions, Weights } from './mapping.js';
import type { PresetName } from './presets/index.js';

export interface RigChoice {
  /** A preset's name or a mapping of your own. Default: the preset that fits the avatar best. */
  mapping?: PresetName | Mapping | undefined;
  /** Another name for `mapping`. */
  rig?: PresetName | Mapping | undefined;
  tuning?: TuningOptions | undefined;
}

export interface BindOptions extends RigChoice {
  /**
   * How far whole-face emotions give way to speech, 0 to 1. Default 0.6, for the emotions of a face pose only.
   * Once set, it also tempers the emotions and smiles that your app writes to the avatar.
   */
  temper?: number | undefined;
}

/** What a binding found on an avatar. */
export interface RigReport {
  /** The name of the mapping in use. */
  readonly rig: string;
  /** The channels that each viseme drives. */
  readonly visemes: Readonly<Record<Viseme, Weights>>;
  /** For each channel, what it moves on the avatar. */
  readonly bound: Readonly<Record<string, readonly string[]>>;
  /** The mapping's channels that the avatar lacks. */
  readonly missing: readonly string[];
  /** The visemes that use their neighbours' shapes as a result. */
  readonly borrowed: readonly Viseme[];
  /** The layers of a face pose that the avatar can show. */
  readonly layers: readonly FaceLayer[];
  /** Anything else worth knowing, in sentences. */
  readonly notes: readonly string[];
}

export interface Binding {
  readonly report: RigReport;
  /**
   * Shows a pose: only the mouth for a plain one, and every layer that is not masked for a face pose.
   * `deltaSeconds` defaults to the time since the last call.
   */
  update(pose: Pose | FacePose, deltaSeconds?: Seconds): void;
  /** Returns what the binding moved to rest. Later updates do nothing. */
  dispose(): void;
}
