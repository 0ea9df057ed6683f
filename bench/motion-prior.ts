import type { Fitted } from '../src/blend/motion-tuning.js';

const timing = (aheadMs: number, leadInMs: number, leadOutMs: number, inertiaMs: number) => ({
  aheadMs,
  leadInMs,
  leadOutMs,
  inertiaMs,
});

/**
 * What phonetics expects, before any film is seen. The fit starts here and pays for leaving, which keeps one
 * speaker's habits out of the constants.
 */
export const PRIOR: Fitted = {
  shared: {
    // biome-ignore format: a table
    targets: {
      //      jaw   say   open  say   width  say
      sil:   [0.05, 1,    0.1,  0.8,   0,    0.5],
      PP:    [0.08, 0.7,  0.02, 3,     0,    0.3],
      FF:    [0.06, 1.5,  0.1,  5,     0.05, 0.7],
      TH:    [0.25, 1,    0.4,  0.8,   0.05, 0.4],
      DD:    [0.18, 1,    0.38, 0.6,   0.1,  0.2],
      kk:    [0.28, 0.4,  0.45, 0.4,   0.1,  0.2],
      CH:    [0.1,  2,    0.42, 1.5,  -0.4,  1],
      SS:    [0.08, 2.5,  0.3,  1.2,   0.2,  0.3],
      nn:    [0.22, 0.6,  0.4,  0.5,   0.1,  0.2],
      RR:    [0.18, 0.8,  0.3,  1,    -0.35, 1],
      aa:    [0.6,  1,    0.8,  1,     0.15, 0.8],
      E:     [0.42, 1,    0.62, 1,     0.3,  1],
      I:     [0.25, 1,    0.5,  1,     0.45, 1],
      O:     [0.4,  1,    0.48, 1.2,  -0.55, 1.8],
      U:     [0.18, 1,    0.22, 2.5,  -0.75, 2.2],
      schwa: [0.33, 0.6,  0.48, 0.6,   0.05, 0.4],
      L:     [0.3,  0.6,  0.45, 0.6,   0,    0.3],
    },
    breath: { jaw: 0.2, opening: 0.2 },
    stress: { jawPerDb: 0.03, openingPerDb: 0.02 },
  },
  listening: {
    jaw: timing(12, 40, 25, 10),
    opening: timing(12, 40, 20, 8),
    width: timing(15, 50, 25, 8),
    gestures: timing(10, 20, 12, 3),
    contact: { from: 0.04, whole: 0.5 },
  },
  lookingAhead: {
    jaw: timing(25, 35, 35, 14),
    opening: timing(20, 30, 25, 10),
    width: timing(35, 60, 35, 14),
    gestures: timing(10, 16, 12, 6),
    contact: { from: 0.02, whole: 0.33 },
  },
};
