import { readFileSync } from 'node:fs';
import type { MouthPose } from '../src/core/pose.js';
import type { Rig } from '../src/rigs/rig.js';

/** The gap between the lips, nose to chin, and corner to corner, in thousandths of the distance between the eyes' outer corners. */
export const MEASURES = ['gap', 'jaw', 'width'] as const;

/** One curve for each of `MEASURES`, with a value for every 10 ms. */
export type Motion = readonly Float64Array[];

/** A real head's measures at rest, and what each shape adds to them. */
export interface Head {
  readonly rest: readonly number[];
  readonly shapes: Readonly<Record<string, readonly number[]>>;
}

export const readHead = (path: string): Head => JSON.parse(readFileSync(path, 'utf8'));

/** Records how a head moves, as `show` puts one pose after another on it. */
export function filmHead(head: Head, rig: Pick<Rig, 'channels' | 'apply'>, frames: number) {
  const effects = Float64Array.from(
    rig.channels.flatMap((name) => head.shapes[name.replace('viseme_', '')] ?? [0, 0, 0]),
  );
  const motion: Motion = head.rest.map((rest) => new Float64Array(frames).fill(rest));
  const [gap, jaw, width] = motion;
  function show(pose: MouthPose, frame: number): void {
    const values = rig.apply(pose);
    if (frame < 0 || frame >= frames) return;
    for (let c = 0; c < values.length; c++) {
      gap[frame] += values[c] * effects[3 * c];
      jaw[frame] += values[c] * effects[3 * c + 1];
      width[frame] += values[c] * effects[3 * c + 2];
    }
  }
  return { motion, show };
}
