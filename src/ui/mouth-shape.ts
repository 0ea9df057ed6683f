import { CHANNEL } from '../core/face-pose.js';
import { FF, PP, VISEMES, type Viseme } from '../core/visemes.js';
import { ease } from '../face/motion.js';

// Places in a mouth shape. Lengths are drawing units; y is measured down from the line where resting lips meet.
export const JAW = 0;
export const HALF_WIDTH = 1;
/** The y of the inner edge of each lip. */
export const TOP = 2;
export const BOTTOM = 3;
/** 0 has pointed corners and 1 is an oval. */
export const ROUND = 4;
/** The thickness of each lip. */
export const UPPER_LIP = 5;
export const LOWER_LIP = 6;
/** The y of the biting edges, of the tongue's back and of its tip. */
export const UPPER_TEETH = 7;
export const LOWER_TEETH = 8;
export const TONGUE = 9;
export const TIP = 10;
/** The y of the corners. */
export const CORNER = 11;
/** How pressed the lips are, how far the teeth are over the lower lip, and how far the tongue is out, 0 to 1. */
export const PRESS = 12;
export const BITE = 13;
export const TONGUE_OUT = 14;
export const SHAPE_SIZE = 15;

// biome-ignore format: a table
const SHAPES: Record<Viseme, readonly number[]> = {
  //   jaw width  top bottom round  lips     teeth  tongue tip corner
  sil: [ 0,  31,   2,   2, 0,     7,  9.5,   2,  8,  14, 20, -5],
  PP:  [-1,  35,   0,   0, 0,     3,  4,     2,  8,  14, 20, -1],
  FF:  [ 1,  32,  -8,   3, 0.3,   6,  8,     6, 14,  16, 22,  1],
  TH:  [ 5,  32,  -8,  13, 0.4,   6,  8,     0, 14,   6, 20, -1],
  DD:  [ 5,  35,  -7,  16, 0.35,  6,  8,     1, 10,   8, -2, -2],
  kk:  [ 8,  35,  -7,  21, 0.45,  6,  8,    -1, 17,   3, 30,  0],
  CH:  [ 3,  23, -10,  13, 1,    10, 12,     1,  3,  14, 20,  1],
  SS:  [ 1,  39,  -7,  10, 0.35,  5,  7,     2,  2,  14, 20, -2],
  nn:  [ 8,  30,  -7,  22, 0.5,   6,  8,    -1, 24,  15, -5, -1],
  RR:  [ 5,  21,  -6,  14, 0.65,  9, 11,     0, 18,   9, 24,  2],
  aa:  [19,  35, -11,  41, 0.8,   6,  8,    -3, 39,  24, 50,  4],
  E:   [11,  42,  -8,  26, 0.45,  5,  7,     0, 23,  14, 36, -4],
  I:   [ 5,  46,  -6,  16, 0.2,   5,  7,     2, 11,   7, 26, -7],
  O:   [15,  20, -11,  32, 1,     8,  9,    -8, 38,  22, 44, 10],
  U:   [ 6,   9,  -3,  14, 1,    11, 12,   -10, 24,  16, 30,  5],
};

const TABLE = VISEMES.map((viseme) => Float32Array.from(SHAPES[viseme]));
const O = VISEMES.indexOf('O');
const TH = VISEMES.indexOf('TH');

/** Blends the visemes and the expression into `shape`. */
export function shapeMouth(visemes: ArrayLike<number>, channels: Float32Array, shape: Float32Array): void {
  shape.fill(0);
  let total = 0;
  for (let v = 0; v < TABLE.length; v++) total += visemes[v];
  for (let v = 0; v < TABLE.length; v++) {
    const weight = (visemes[v] + (v === 0 ? Math.max(0, 1 - total) : 0)) / Math.max(1, total);
    for (let i = 0; i <= CORNER; i++) shape[i] += weight * TABLE[v][i];
  }
  const gasp = Math.min(1, 2.2 * channels[CHANNEL.jawOpen]);
  for (let i = 0; i <= CORNER; i++) shape[i] += gasp * (TABLE[O][i] - shape[i]);

  shape[PRESS] = ease((visemes[PP] - 0.3) / 0.5);
  shape[BITE] = ease((visemes[FF] - 0.3) / 0.5);
  shape[TONGUE_OUT] = ease((visemes[TH] - 0.25) / 0.45);
  // A closure takes over whole, so that what is left of the vowel cannot hold the lips apart.
  for (let i = 0; i <= CORNER; i++) {
    shape[i] += shape[BITE] * (TABLE[FF][i] - shape[i]);
    shape[i] += shape[PRESS] * (TABLE[PP][i] - shape[i]);
  }

  const smile = (channels[CHANNEL.mouthSmileLeft] + channels[CHANNEL.mouthSmileRight]) / 2;
  const frown = (channels[CHANNEL.mouthFrownLeft] + channels[CHANNEL.mouthFrownRight]) / 2;
  shape[CORNER] += 19 * frown - 13 * smile;
  shape[HALF_WIDTH] += 11 * smile - 6 * frown;
}
