// Written by bench/fit-motion.ts.
import type { Fitted } from './motion-tuning.js';

export const FITTED: Fitted = {
  shared: {
    // biome-ignore format: a table
    targets: {
      //        jaw    say   open    say  width    say
      sil:   [ 0.03,  3.73,  0.04,  2.01,  0.20,  1.17],
      PP:    [ 0.17,  0.28,  0.01,  1.09, -0.19,  0.11],
      FF:    [ 0.04,  2.06,  0.04, 16.83,  0.09,  0.38],
      TH:    [ 0.33,  0.45,  0.43,  0.82, -0.16,  0.74],
      DD:    [ 0.08,  0.31,  0.49,  0.18,  0.17,  0.07],
      kk:    [ 0.16,  1.27,  0.31,  0.17, -0.11,  0.07],
      CH:    [ 0.12,  1.81,  0.57,  2.16, -0.28,  0.40],
      SS:    [ 0.04,  0.90,  0.37,  0.28,  0.25,  1.09],
      nn:    [ 0.13,  1.06,  0.48,  0.18, -0.14,  0.06],
      RR:    [ 0.07,  0.40,  0.24,  1.85, -0.36,  3.89],
      aa:    [ 0.58,  4.07,  0.87,  3.98,  0.16,  0.42],
      E:     [ 0.45,  0.96,  0.85,  1.29,  0.47,  4.33],
      I:     [ 0.12,  1.79,  0.72,  1.47,  0.59,  0.53],
      O:     [ 0.26,  0.49,  0.50,  0.39, -0.32,  0.39],
      U:     [ 0.07,  0.31,  0.14,  7.82, -0.58,  7.04],
      schwa: [ 0.19,  0.64,  0.47,  0.71,  0.09,  1.48],
      L:     [ 0.36,  0.40,  0.59,  0.69, -0.22,  0.10],
    },
    breath: { jaw: 0.25, opening: 0.21 },
    stress: { jawPerDb: 0.059, openingPerDb: 0.031 },
  },
  listening: {
    jaw: { aheadMs: 20, leadInMs: 41, leadOutMs: 34, inertiaMs: 4.8 },
    opening: { aheadMs: 7.2, leadInMs: 50, leadOutMs: 32, inertiaMs: 3.5 },
    width: { aheadMs: 20, leadInMs: 50, leadOutMs: 21, inertiaMs: 13 },
    gestures: { aheadMs: 10, leadInMs: 20, leadOutMs: 12, inertiaMs: 3 },
    contact: { from: 0.04, whole: 0.5 },
  },
  lookingAhead: {
    jaw: { aheadMs: 21, leadInMs: 31, leadOutMs: 23, inertiaMs: 12 },
    opening: { aheadMs: 8.6, leadInMs: 20, leadOutMs: 27, inertiaMs: 5.5 },
    width: { aheadMs: 21, leadInMs: 75, leadOutMs: 24, inertiaMs: 18 },
    gestures: { aheadMs: 10, leadInMs: 16, leadOutMs: 12, inertiaMs: 6 },
    contact: { from: 0.02, whole: 0.33 },
  },
};
