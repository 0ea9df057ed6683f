import type { Style } from '../blend/options.js';
import { checkRange } from '../core/checks.js';
import { createRestPose, type Pose } from '../core/pose.js';
import { FF, PP } from '../core/visemes.js';
import { Actor, type PerformOptions } from './actor.js';
import { Sampler } from './sampler.js';
import { checkTrack, MAX_FPS, type Track } from './track.js';

export interface PoseOptions {
  /** Frames per second, 1 to 240. Default 100. */
  fps?: number | undefined;
  /** How the mouth moves. Default: the track's own style. */
  style?: Style | undefined;
  /** Adds blinks, gaze, brows, head motion and emotions. */
  perform?: boolean | PerformOptions | undefined;
}

const SCAN_RATE = 100;
const CLOSURE = 0.5;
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

/** A `clip` starts and ends at rest. Ask for the frames in order; those past the end are at rest. */
export function openPoses(track: Track, options: PoseOptions, use: { clip: boolean; visemesOnly?: boolean }) {
  const fps = checkRange('fps', options.fps ?? SCAN_RATE, 1, MAX_FPS);
  const sampler = new Sampler(track, { style: options.style, visemesOnly: use.visemesOnly });
  const closures = fps < SCAN_RATE ? closuresByFrame(track, fps) : undefined;
  const actor = options.perform ? new Actor(track, options.perform, use.clip) : undefined;
  const rest = createRestPose();
  return {
    fps,
    count: Math.max(0, Math.ceil(((actor?.end ?? track.duration) - ROUNDING) * fps)) + 1,
    at(frame: number): Pose {
      const time = closures?.get(frame) ?? frame / fps;
      const speech = time > track.duration + ROUNDING ? rest : sampler.at(time);
      return actor?.at(frame / fps, speech) ?? speech;
    },
  };
}

export const frameCountOf = ({ duration }: Track, fps: number): number =>
  Math.max(1, Math.ceil((duration - ROUNDING) * fps));

/**
 * The pose of each frame of a video, the same on every run. A closure that falls between frames moves to the nearest.
 * With `perform` they are face poses. Each is reused for the next.
 */
export function* posesOf(track: Track, options: PoseOptions = {}): Generator<Pose, void, undefined> {
  checkTrack(track);
  const { fps, at } = openPoses(track, options, { clip: false });
  for (let frame = 0; frame < frameCountOf(track, fps); frame++) yield at(frame);
}
