import type { Milliseconds } from '../core/units.js';

/** Cohen and Massaro's α, and 1/θ on each side: how long dominance takes to fall by e. */
export interface DominanceShape {
  strength: number;
  leadInMs: Milliseconds;
  leadOutMs: Milliseconds;
}

/** The numbers of the visemes' blend, a group for each rule. Those with no unit in their name are shares of 1. */
export interface BlenderTuning {
  rest: DominanceShape;
  lips: DominanceShape;
  tongue: DominanceShape;
  jaw: DominanceShape;
  /** O and U: vowels made with the lips, which start early. */
  round: DominanceShape;
  /** Chances are raised to this power, so that doubt does not blur every shape. */
  sharpness: { power: number };
  /** The leading viseme's weight is raised by this share, or two near-equals would trade places at every hop. */
  loyalty: { share: number };
  /** Speech must be surer to start than to go on, so that a noise does not part the lips. */
  onset: { startAt: number; goOnAt: number };
  /** A gap only relaxes the mouth. It shuts this long after a pause, a muted input, and an interrupt. */
  release: { pauseMs: Milliseconds; mutedMs: Milliseconds; haltMs: Milliseconds };
  /** A sound shorter than this may be a false alarm, and lets go sooner. */
  blip: { shorterThanMs: Milliseconds };
  /** With enough of the future known, the lips part this long before the first sound. */
  readiness: { leadMs: Milliseconds };
  /** The lips commit to shutting at this share of PP, and to biting at that of FF, for long enough to be drawn. */
  seal: { at: number; biteAt: number; holdMs: Milliseconds };
  /** Two sure moments in a row seal too, as a smooth blend could drown a brief closure. */
  sureSeal: { at: number };
  /** Until the lips commit, PP goes no higher than this, so that doubt shows no false closure. */
  doubt: { highest: number };
  /** A drawn-out nasal ends a phrase, as in "a bomb". Shut lips look right on an N there too, so doubt shuts them. */
  longNasal: { afterMs: Milliseconds; sealAt: number };
  /** A closure that peaks above this is sealed at its peak. */
  faintSeal: { at: number };
  /** A B often shows only in the vowel after it. Hindsight this sure seals it a little late. */
  lateSeal: { at: number };
  /** A vowel within `loudDb` of the recent peak opens fully, and a softer one down to `softest`. */
  effort: { loudDb: number; softest: number; shrinkPerDb: number; peakFallDbPerSecond: number };
  /** Vowels this far below the peak mean that it was a bang, or that the gain has changed. */
  stalePeak: { belowDb: number };
  /** The most that the opening, and any one weight, changes in a hop of 10 ms. */
  speedLimit: { openingPerHop: number; weightPerHop: number };
  /** A change of tier in mid-speech is slowed for this long. */
  tierFade: { lastsMs: Milliseconds; weightPerHop: number };
  /** The `gate` stays open this long after the last sound above it, as consonants are quiet. */
  gate: { holdMs: Milliseconds };
}

const IN_BOTH_MODES = {
  sharpness: { power: 1.1 },
  onset: { startAt: 0.75, goOnAt: 0.5 },
  release: { pauseMs: 310, mutedMs: 220, haltMs: 80 },
  blip: { shorterThanMs: 80 },
  doubt: { highest: 0.4 },
  lateSeal: { at: 0.75 },
  effort: { loudDb: 4, softest: 0.62, shrinkPerDb: 0.022, peakFallDbPerSecond: 4 },
  stalePeak: { belowDb: 15 },
  tierFade: { lastsMs: 150, weightPerHop: 0.08 },
  gate: { holdMs: 200 },
};

// bench/tune.ts searches for these, and bench/rules.ts shows what each rule earns.

/** With little of the future known, a long memory would only add lag. */
export const LISTENING: BlenderTuning = {
  ...IN_BOTH_MODES,
  rest: { strength: 1.4, leadInMs: 19, leadOutMs: 5.6 },
  lips: { strength: 0.71, leadInMs: 21, leadOutMs: 11 },
  tongue: { strength: 1, leadInMs: 20, leadOutMs: 8 },
  jaw: { strength: 1, leadInMs: 20, leadOutMs: 10 },
  round: { strength: 1, leadInMs: 25, leadOutMs: 10 },
  loyalty: { share: 0.46 },
  readiness: { leadMs: 0 },
  seal: { at: 0.85, biteAt: 0.7, holdMs: 40 },
  sureSeal: { at: 0.85 },
  longNasal: { afterMs: 80, sealAt: 0.24 },
  faintSeal: { at: 1 },
  speedLimit: { openingPerHop: 0.34, weightPerHop: 0.5 },
};

export const LOOKING_AHEAD: BlenderTuning = {
  ...IN_BOTH_MODES,
  rest: { strength: 1.4, leadInMs: 15, leadOutMs: 11 },
  lips: { strength: 1.2, leadInMs: 13, leadOutMs: 7.1 },
  tongue: { strength: 1.2, leadInMs: 11, leadOutMs: 6.5 },
  jaw: { strength: 1, leadInMs: 14, leadOutMs: 11 },
  round: { strength: 0.5, leadInMs: 45, leadOutMs: 25 },
  loyalty: { share: 0.29 },
  readiness: { leadMs: 100 },
  seal: { at: 0.56, biteAt: 0.7, holdMs: 40 },
  sureSeal: { at: 0.56 },
  longNasal: { afterMs: 80, sealAt: 0.2 },
  faintSeal: { at: 0.4 },
  speedLimit: { openingPerHop: 0.24, weightPerHop: 0.5 },
};

export function shapeOf(tuning: BlenderTuning, viseme: number): DominanceShape {
  return viseme === 0
    ? tuning.rest
    : viseme < 3
      ? tuning.lips
      : viseme < 10
        ? tuning.tongue
        : viseme < 13
          ? tuning.jaw
          : tuning.round;
}
