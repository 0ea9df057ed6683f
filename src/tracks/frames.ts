import type { Style } from '../blend/options.js';
import { checkRange } from '../core/checks.js';
import { createRestPose, type Pose } from '../core/pose.js';
import { FF, PP, VISEMES } from '../core/visemes.js';
import type { Mapping } from '../rigs/mapping.js';
import type { PresetName } from '../rigs/presets/index.js';
import { createRig } from '../rigs/rig.js';
import { fourDecimals } from './formats/csv-rows.js';
import { Sampler } from './sampler.js';
import { Thinner } from './thin.js';
import { type Curve, MAX_FPS, type Track } from './track.js';

export interface CurveOptions {
  /** Whose channels to write: a preset or a mapping. */
  rig?: PresetName | Mapping | undefined;
  /** Another name for `rig`. */
  mapping?: PresetName | Mapping | undefined;
  /** How a rig's channels move. Default: the track's own style. */
  style?: Style | undefined;
  /** Keys fall on whole frames at this rate, 1 to 240. Default 100. */
  fps?: number | undefined;
  /** How far a written curve may stray from the track, 0 to 0.5. */
  tolerance?: number | undefined;
}

export interface NamedCurve extends Curve {
  readonly name: string;
}

const SCAN_RATE = 100;
const CLOSURE = 0.5;
/** Small, as it adds to the error that thinning left in the track. */
const EXPORT_TOLERANCE = 0.005;
const ROUNDING = 0.0006;

/** For each frame nearest to a closure, the time at which that closure is tightest. */
function closuresByFrame(track: Track, fps: number): Map<number, number> {
  const sampler = new Sampler(track, { visemesOnly: true });
  const closures = new Map<number, number>();
  const peaks = [PP, FF].map((viseme) => ({ viseme, weight: 0, first: 0, last: 0 }));
  const steps = Math.floor((track.duration + ROUNDING) * SCAN_RATE);
  for (let step = 0; step <= steps + 1; step++) {
    const { visemes } = sampler.at(step / SCAN_RATE);
    for (const peak of peaks) {
      const weight = step > steps ? 0 : visemes[peak.viseme];
      if (weight >= CLOSURE && weight >= peak.weight) {
        if (weight > peak.weight) peak.first = step;
        peak.last = step;
        peak.weight = weight;
      } else if (weight < CLOSURE && peak.weight > 0) {
        const frame = Math.round((((peak.first + peak.last) / 2) * fps) / SCAN_RATE);
        const nearest = Math.abs(peak.first / SCAN_RATE - frame / fps) < Math.abs(peak.last / SCAN_RATE - frame / fps);
        closures.set(closures.has(frame) ? frame + 1 : frame, (nearest ? peak.first : peak.last) / SCAN_RATE);
        peak.weight = 0;
      }
    }
  }
  return closures;
}

/** A track's channels, frame by frame. A closure that falls between frames moves to the nearest one. */
export function framesOf(track: Track, options: CurveOptions) {
  const fps = checkRange('fps', options.fps ?? SCAN_RATE, 1, MAX_FPS);
  const rig = options.rig === undefined ? undefined : createRig(options.rig);
  const apply = (pose: Pose) => (rig ? rig.apply(pose) : pose.visemes);
  const sampler = new Sampler(track, { style: options.style, visemesOnly: !rig });
  const closures = fps < SCAN_RATE ? closuresByFrame(track, fps) : undefined;
  const rest = createRestPose();
  return {
    fps,
    channels: rig?.channels ?? VISEMES,
    count: Math.max(0, Math.ceil((track.duration - ROUNDING) * fps)) + 1,
    /** The next call reuses the array. Frames past the end are at rest. */
    at(frame: number): Float32Array {
      const time = closures?.get(frame) ?? frame / fps;
      return apply(time > track.duration + ROUNDING ? rest : sampler.at(time));
    },
  };
}

/** Thinned curves that start at 0 and end together, at rest, since engines hold the last value of a clip. */
export function toChannelCurves(track: Track, options: CurveOptions): NamedCurve[] {
  const tolerance = checkRange('tolerance', options.tolerance ?? EXPORT_TOLERANCE, 0, 0.5);
  const { fps, channels, count, at } = framesOf(track, options);
  const thinners = channels.map(() => new Thinner(tolerance, true));
  const rest = at(Infinity).map(fourDecimals);
  let moving = true;
  for (let frame = 0; frame < Math.max(count, 2) || moving; frame++) {
    const values = at(frame);
    moving = false;
    for (let c = 0; c < thinners.length; c++) {
      const value = fourDecimals(values[c]);
      thinners[c].push(frame / fps, value);
      if (Math.fround(value) !== rest[c]) moving = true;
    }
  }
  return channels.map((name, c) => ({ name, ...thinners[c].finish() }));
}
