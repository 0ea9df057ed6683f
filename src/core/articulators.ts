import { VISEME_COUNT, VISEMES, type Viseme } from './visemes.js';

/** The parts of a mouth that move independently, in the order of `Pose.mouth`. Each is 0 at rest and at most 1. */
export const ARTICULATORS = Object.freeze([
  'jaw',
  'opening',
  'contact',
  'rounding',
  'spreading',
  'bite',
  'tongueTip',
  'tongueOut',
] as const);

export type Articulator = (typeof ARTICULATORS)[number];

export const ARTICULATOR_COUNT = 8;
export const JAW = 0;
export const OPENING = 1;
export const CONTACT = 2;
export const ROUNDING = 3;
export const SPREADING = 4;
export const BITE = 5;
export const TONGUE_TIP = 6;
export const TONGUE_OUT = 7;

// The shapes that artists sculpt, which are larger than running speech. They set the articulators' scale.
// biome-ignore format: a table
const WHOLE_SHAPES: Record<Viseme, readonly number[]> = {
  //    jaw   open  touch round spread bite tip  out
  sil: [0,    0,    0,    0,    0,     0,   0,   0],
  PP:  [0,    0,    1,    0,    0,     0,   0,   0],
  FF:  [0.1,  0.15, 0,    0,    0,     1,   0,   0],
  TH:  [0.34, 0.43, 0,    0,    0,     0,   0,   1],
  DD:  [0.26, 0.38, 0,    0,    0.1,   0,   0.5, 0],
  kk:  [0.38, 0.44, 0,    0,    0.1,   0,   0,   0],
  CH:  [0.14, 0.55, 0,    0.55, 0,     0,   0,   0],
  SS:  [0.07, 0.26, 0,    0,    0.3,   0,   0,   0],
  nn:  [0.28, 0.35, 0,    0,    0.05,  0,   1,   0],
  RR:  [0.22, 0.42, 0,    0.55, 0,     0,   0,   0],
  aa:  [1,    1,    0,    0,    0,     0,   0,   0],
  E:   [0.57, 0.65, 0,    0,    0.35,  0,   0,   0],
  I:   [0.26, 0.39, 0,    0,    0.55,  0,   0,   0],
  O:   [0.62, 0.85, 0,    0.75, 0,     0,   0,   0],
  U:   [0.2,  0.33, 0,    1,    0,     0,   0,   0],
};

/** The articulators of each viseme at full weight, a row of `ARTICULATOR_COUNT` for each. */
export const VISEME_MOUTHS = /* @__PURE__ */ Float64Array.from(VISEMES.flatMap((viseme) => WHOLE_SHAPES[viseme]));

/** Writes the articulators of a plain mix of visemes. */
export function mouthOfVisemes(visemes: ArrayLike<number>, mouth: Float32Array | Float64Array): void {
  mouth.fill(0);
  for (let v = 1; v < VISEME_COUNT; v++) {
    if (!(visemes[v] > 0)) continue;
    const weight = Math.min(1, visemes[v]);
    for (let a = 0; a < ARTICULATOR_COUNT; a++) mouth[a] += weight * VISEME_MOUTHS[v * ARTICULATOR_COUNT + a];
  }
}
