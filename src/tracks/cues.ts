import { checkRange } from '../core/checks.js';
import { optionError } from '../core/errors.js';
import type { Seconds } from '../core/units.js';
import { FF, PP, VISEMES, type Viseme } from '../core/visemes.js';
import type { Mapping } from '../rigs/mapping.js';
import { drawsTongue } from '../rigs/mixing/tongue-drawing.js';
import type { PresetName } from '../rigs/presets/index.js';
import { createShapePicker, pickAmong, type ShapePicker } from '../rigs/shape-picker.js';
import { overlay } from './edits.js';
import { fitToFrames, mergeCues, type Run } from './hold.js';
import { Sampler } from './sampler.js';
import { shapesOf } from './shapes.js';
import { type Cue, checkTrack, type HeldCues, MAX_FPS, type Track } from './track.js';

export interface CueOptions {
  /** Whose drawings to use: a preset such as `'rhubarb'`, or a mapping. Default: the viseme names. */
  rig?: PresetName | Mapping | undefined;
  /** Another name for `rig`. */
  mapping?: PresetName | Mapping | undefined;
  /** Cues change only on whole frames at this rate, 1 to 240. Default 100. */
  fps?: number | undefined;
  /** Seconds that a shape stays at least, 0 to 1. Default 0.07, or 0 for a track that came from cues. */
  minHold?: Seconds | undefined;
  /** With the `'rhubarb'` rig: which of the optional shapes G, H and X are drawn. Default `'GHX'`. */
  extendedShapes?: string | undefined;
}

const SCAN_RATE = 100;
const DEFAULT_HOLD = 0.07;
const CLOSURE = 0.5;
/** Covers the rounding of a duration to milliseconds. */
const ROUNDING = 0.0006;

export function createPicker({ mapping, rig = mapping, extendedShapes }: CueOptions): ShapePicker {
  const hold = { minHold: 0 };
  if (rig === undefined) {
    return pickAmong(Object.fromEntries(VISEMES.map((name) => [name, name])) as Record<Viseme, string>, hold);
  }
  if (extendedShapes === undefined) return createShapePicker(rig, hold);
  if (typeof extendedShapes !== 'string' || /[^GHX]/i.test(extendedShapes)) {
    throw optionError(`extendedShapes must be some of GHX, not "${extendedShapes}".`);
  }
  const available = rig === 'rhubarb' ? [...`ABCDEF${extendedShapes.toUpperCase()}`] : undefined;
  return createShapePicker(rig, { ...hold, available });
}

function runsOfCues({ set, cues }: HeldCues, { shapes }: ShapePicker): Run[] {
  const { visemeOf } = shapesOf(set);
  return cues.map(({ start, end, shape }) => {
    // Among drawings, `nn` stands for the lifted tongue of an L, and a true N is drawn as a D is.
    const viseme = set === 'visemes' && shape === 'nn' && drawsTongue(shapes) ? 'DD' : visemeOf(shape);
    return { start, end, shape: shapes[viseme], kind: viseme === 'PP' || viseme === 'FF' ? 'closure' : 'plain' };
  });
}

function runsOfCurves(track: Track, picker: ShapePicker): Run[] {
  const sampler = new Sampler({ ...track, edits: [] });
  const runs: { start: Seconds; end: Seconds; shape: string; kind: Run['kind'] }[] = [];
  for (let step = 0; step < track.duration * SCAN_RATE; step++) {
    const start = step / SCAN_RATE;
    const end = (step + 1) / SCAN_RATE;
    const pose = sampler.at(start);
    const shape = picker.pick(pose, start);
    const kind = pose.visemes[PP] >= CLOSURE || pose.visemes[FF] >= CLOSURE ? 'closure' : 'plain';
    const last = runs.at(-1);
    if (last?.shape === shape && last.kind === kind) last.end = end;
    else runs.push({ start, end, shape, kind });
  }
  return runs;
}

/** The track as whole mouth shapes, hand edits included. The cues start at 0 and leave no gaps. */
export function toCues(track: Track, options: CueOptions = {}): Cue[] {
  checkTrack(track);
  const { held, duration } = track;
  const fps = checkRange('fps', options.fps ?? SCAN_RATE, 1, MAX_FPS);
  const minHold = checkRange('minHold', options.minHold ?? (held ? 0 : DEFAULT_HOLD), 0, 1);
  const picker = createPicker(options);

  const edits = track.edits
    .filter(({ start }) => start < duration)
    .map(({ start, end, viseme }): Run => {
      return { start, end: Math.min(end, duration), shape: picker.shapes[viseme], kind: 'edit' };
    });
  const runs = overlay(held ? runsOfCues(held, picker) : runsOfCurves(track, picker), edits);
  // Cues that someone has already timed stay as they are, unless new timing is asked for.
  const retime = !held || minHold > 0;
  if (!retime && options.fps === undefined) return mergeCues(runs);

  const frames = Math.floor((duration + ROUNDING) * fps);
  if (frames === 0 || runs.length === 0) return [];
  const hold = Math.ceil((minHold - ROUNDING) * fps);
  return fitToFrames(runs, { fps, frames, hold, last: retime ? picker.shapes.sil : undefined });
}
