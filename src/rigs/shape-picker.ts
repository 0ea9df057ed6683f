import { checkRange } from '../core/checks.js';
import { LipSyncError } from '../core/errors.js';
import type { MouthPose } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import { FF, PP, SIL, VISEME_COUNT, VISEMES, type Viseme } from '../core/visemes.js';
import type { Mapping } from './mapping.js';
import { strongest } from './mixing/neighbours.js';
import { ShownMouth } from './mixing/shown-mouth.js';
import { drawsTongue, redrawTongue } from './mixing/tongue-drawing.js';
import type { PresetName } from './presets/index.js';
import { createRig } from './rig.js';

export interface HoldOptions {
  /** Seconds that a shape stays at least, 0 to 1. Only a closure cuts it short. Default 0.07. */
  minHold?: Seconds | undefined;
  /** The lead in weight that a new shape needs over the one shown, 0 to 0.5. Default 0.1. */
  hysteresis?: number | undefined;
}

export interface ShapePickerOptions extends HoldOptions {
  /** The shapes that are drawn. Visemes of the others take the nearest one. Default: all. */
  available?: readonly string[] | undefined;
}

/** Chooses one whole shape at a time, for faces that cannot blend. */
export interface ShapePicker {
  /** The shape that stands for each viseme. */
  readonly shapes: Readonly<Record<Viseme, string>>;
  /** The shape to show at `time`, in seconds on any clock. */
  pick(pose: MouthPose, time: Seconds): string;
  /** Returns to rest and forgets the hold. */
  reset(): void;
}

const CLOSURE = 0.5;
/** Soft speech leaves much of its weight on `sil`, and should still be seen. */
const REST_SHARE = 0.35;
/** Keeps a hold of a whole number of frames from lasting one more through rounding. */
const SLACK = 1e-6;

export function pickAmong(shapes: Record<Viseme, string>, options: HoldOptions): ShapePicker {
  const minHold = checkRange('minHold', options.minHold ?? 0.07, 0, 1);
  const hysteresis = checkRange('hysteresis', options.hysteresis ?? 0.1, 0, 0.5);
  const names = [...new Set(Object.values(shapes))];
  const shapeOf = VISEMES.map((viseme) => names.indexOf(shapes[viseme]));
  const scores = new Float64Array(names.length);
  // In an array, as a number kept in a closure is boxed anew at each write.
  const since = Float64Array.of(-Infinity);
  const mouth = new ShownMouth();
  const hasTongue = drawsTongue(shapes);
  let shown = shapeOf[SIL];

  function leader(visemes: Float64Array): number {
    scores.fill(0);
    for (let v = 0; v < VISEME_COUNT; v++) {
      if (visemes[v] > 0) scores[shapeOf[v]] += visemes[v] * (v === SIL ? REST_SHARE : 1);
    }
    let best = shown;
    for (let s = 0; s < scores.length; s++) if (scores[s] > scores[best]) best = s;
    // A shape with almost no weight left gives way whatever the margin, or the mouth could hang open.
    return scores[best] - scores[shown] > Math.min(hysteresis, scores[best] / 2) ? best : shown;
  }

  return {
    shapes,
    pick(pose, time) {
      mouth.read(pose);
      if (hasTongue) redrawTongue(mouth);
      const { visemes } = mouth;
      let next = shown;
      if (visemes[PP] >= CLOSURE) next = shapeOf[PP];
      else if (visemes[FF] >= CLOSURE) next = shapeOf[FF];
      else if (!(time >= since[0] && time - since[0] < minHold - SLACK)) next = leader(visemes);
      if (next !== shown) since[0] = time;
      shown = next;
      return names[shown];
    },
    reset() {
      shown = shapeOf[SIL];
      since[0] = -Infinity;
    },
  };
}

/** A picker over the channels of a mapping, such as `'rhubarb'`. Each viseme stands for its strongest channel. */
export function createShapePicker(mapping: PresetName | Mapping, options: ShapePickerOptions = {}): ShapePicker {
  const { name, weights } = createRig(mapping, { available: options.available });
  const rest = strongest(weights.sil) ?? strongest(weights.PP);
  if (rest === undefined) {
    const cure = 'Supply the shape for sil or PP, or use a preset of drawings such as "rhubarb".';
    throw new LipSyncError('invalid-mapping', `The mapping "${name}" has no shape for a closed mouth. ${cure}`);
  }
  const shapes = VISEMES.map((viseme) => [viseme, strongest(weights[viseme]) ?? rest]);
  return pickAmong(Object.fromEntries(shapes), options);
}
