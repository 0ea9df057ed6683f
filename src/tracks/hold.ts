import type { Seconds } from '../core/units.js';
import type { Cue } from './track.js';

/** A shape as it was heard or edited, before frames and holds. */
export interface Run extends Cue {
  readonly kind: 'plain' | 'closure' | 'edit';
}

export interface Grid {
  readonly fps: number;
  readonly frames: number;
  /** The fewest frames that a shape stays. */
  readonly hold: number;
  /** The shape of the last frame, if that is fixed. It stays after the end, so it needs no hold. */
  readonly last?: string | undefined;
}

// What a frame earns by showing a run: for all of the frame that the run covers, and for being its middle one.
const FOR_COVERING = { plain: 1, closure: 1, edit: 100 };
const FOR_MIDDLE = { plain: 0.5, closure: 1000, edit: 10000 };

/** Gives, frame after frame, what each shape would earn there. */
function createScorer(runs: readonly Run[], shapes: readonly string[], { fps, frames }: Grid) {
  const shapeOf = runs.map(({ shape }) => shapes.indexOf(shape));
  const middles = new Map<number, number>();
  runs.forEach((run, i) => {
    let frame = Math.min(frames - 1, Math.floor(((run.start + run.end) / 2) * fps));
    const rival = middles.get(frame);
    if (rival !== undefined) {
      const contested = run.kind !== 'plain' && runs[rival].kind !== 'plain' && shapeOf[rival] !== shapeOf[i];
      if (contested) frame++;
      else if (FOR_MIDDLE[run.kind] <= FOR_MIDDLE[runs[rival].kind]) return;
    }
    middles.set(frame, i);
  });
  let first = 0;
  return (frame: number, scores: Float64Array) => {
    scores.fill(0);
    while (first < runs.length && runs[first].end * fps <= frame) first++;
    for (let i = first; i < runs.length && runs[i].start * fps < frame + 1; i++) {
      const covered = Math.min(runs[i].end * fps, frame + 1) - Math.max(runs[i].start * fps, frame);
      scores[shapeOf[i]] += covered * FOR_COVERING[runs[i].kind];
    }
    const middle = middles.get(frame);
    if (middle !== undefined) scores[shapeOf[middle]] += FOR_MIDDLE[runs[middle].kind];
  };
}

/**
 * The cues on whole frames, each held long enough, that best match the runs. Dropping frames loses brief closures
 * and a greedy hold makes the next shape late, so this finds the best whole sequence (Viterbi, with a least duration).
 */
export function fitToFrames(runs: readonly Run[], grid: Grid): Cue[] {
  const { fps, last } = grid;
  const frames = last === undefined ? grid.frames : grid.frames - 1;
  const hold = Math.max(1, Math.min(grid.hold, frames));
  const shapes = [...new Set(runs.map(({ shape }) => shape))];
  const score = createScorer(runs, shapes, grid);

  // Rings over the last `hold` frames: their scores, and the best total of a sequence that ends before each.
  const recent = Array.from({ length: hold }, () => new Float64Array(shapes.length));
  const bestBefore = new Float64Array(hold).fill(-Infinity).fill(0, 0, 1);
  const sums = new Float64Array(shapes.length);
  const totals = new Float64Array(shapes.length).fill(-Infinity);
  const leaders = new Uint8Array(frames);
  // A bit per shape: there are never more shapes than twice the visemes.
  const entered = new Uint32Array(frames);

  for (let frame = 0; frame < frames; frame++) {
    const scores = recent[frame % hold];
    for (let s = 0; s < shapes.length; s++) sums[s] -= scores[s];
    score(frame, scores);
    const before = frame + 1 >= hold ? bestBefore[(frame + 1) % hold] : -Infinity;
    for (let s = 0; s < shapes.length; s++) {
      sums[s] += scores[s];
      totals[s] += scores[s];
      if (before + sums[s] > totals[s]) {
        totals[s] = before + sums[s];
        entered[frame] |= 1 << s;
      }
      if (totals[s] > totals[leaders[frame]] || s === 0) leaders[frame] = s;
    }
    bestBefore[(frame + 1) % hold] = totals[leaders[frame]];
  }

  const cues: Cue[] = last === undefined ? [] : [{ start: frames / fps, end: grid.frames / fps, shape: last }];
  for (let end = frames; end > 0; ) {
    const shape = leaders[end - 1];
    let frame = end - 1;
    while (!(entered[frame] & (1 << shape))) frame--;
    const start = frame + 1 - hold;
    cues.push({ start: start / fps, end: end / fps, shape: shapes[shape] });
    end = start;
  }
  return mergeCues(cues.reverse());
}

/** Joins neighbours of one shape and drops cues that last no time. */
export function mergeCues(cues: readonly Cue[]): Cue[] {
  const merged: { start: Seconds; end: Seconds; shape: string }[] = [];
  for (const { start, end, shape } of cues) {
    const last = merged.at(-1);
    if (last?.shape === shape) last.end = end;
    else if (end > start) merged.push({ start, end, shape });
  }
  return merged;
}
