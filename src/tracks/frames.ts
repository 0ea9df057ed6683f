import type { Style } from '../blend/options.js';
import { checkRange } from '../core/checks.js';
import { createRestPose } from '../core/pose.js';
import type { Mapping, TuningOptions } from '../rigs/mapping.js';
import type { PresetName } from '../rigs/presets/index.js';
import type { PerformOptions } from './actor.js';
import { fourDecimals } from './formats/csv-rows.js';
import { openPoses } from './poses.js';
import type { Avatar } from './puppets/avatar.js';
import type { Puppet } from './puppets/puppet.js';
import { Thinner } from './thin.js';
import type { Curve, Track } from './track.js';

export interface CurveOptions {
  /** Adds blinks, gaze, brows, head motion and emotions. */
  perform?: boolean | PerformOptions | undefined;
  /** How a rig's channels move. Default: the track's own style. */
  style?: Style | undefined;
  /** Keys fall on whole frames at this rate, 1 to 240. Default 100. */
  fps?: number | undefined;
  /** Whose channels to write: a preset or a mapping. */
  rig?: PresetName | Mapping | undefined;
  /** Another name for `rig`. */
  mapping?: PresetName | Mapping | undefined;
  /** Corrections to the rig. */
  tuning?: TuningOptions | undefined;
  /** From `openAvatar()`. The file gets its channels, by their own names. */
  avatar?: Avatar | undefined;
  /** How far a written curve may stray from the track, 0 to 0.5. */
  tolerance?: number | undefined;
}

export interface NamedCurve extends Curve {
  readonly name: string;
}

/** Small, as it adds to the error that thinning left in the track. */
const EXPORT_TOLERANCE = 0.005;

/** A puppet's channels, frame by frame and in order. */
export function framesOf(track: Track, puppet: Puppet, options: CurveOptions) {
  const { fps, count, at } = openPoses(track, options, { clip: true, visemesOnly: puppet.visemesOnly });
  return { fps, count, at: (frame: number) => puppet.apply(at(frame), 1 / fps) };
}

/** Thinned curves that start at 0 and end together, at rest, since engines hold the last value of a clip. */
export function toChannelCurves(track: Track, puppet: Puppet, options: CurveOptions): NamedCurve[] {
  const tolerance = checkRange('tolerance', options.tolerance ?? EXPORT_TOLERANCE, 0, 0.5);
  const { fps, count, at } = framesOf(track, puppet, options);
  const thinners = puppet.channels.map((_, c) => new Thinner(tolerance * (puppet.scales?.[c] ?? 1), true));
  const rest = puppet.apply(createRestPose(), 0).map(fourDecimals);
  let moving = true;
  for (let frame = 0; frame < Math.max(count, 2) || moving; frame++) {
    const values = at(frame);
    moving = false;
    for (let c = 0; c < thinners.length; c++) {
      const value = fourDecimals(values[c]);
      thinners[c].push(frame / fps, value);
      // No binding takes a second to let go.
      if (Math.fround(value) !== rest[c] && frame < count + fps) moving = true;
    }
  }
  return puppet.channels.map((name, c) => ({ name, ...thinners[c].finish() }));
}
