import { FF, OPENNESS, PP, SIL, VISEME_COUNT, VISEMES } from '../src/core/visemes.js';
import type { Accepted } from './labels.js';

/** What a screen shows: 15 weights for every 10 ms. */
export type Shown = readonly ArrayLike<number>[];

export interface Take {
  readonly frames: readonly Accepted[];
  readonly shown: Shown;
}

/** Every figure is taken at `lagMs`. One that the labels give no case for is NaN. */
export interface Figures {
  /** Share of speech frames whose heaviest viseme is right. */
  viseme: number;
  /** F1 of PP reaching 0.5 within 40 ms of each P, B and M, and nowhere else in speech. */
  closure: number;
  closureRecall: number;
  /** Share of P, B and M on which PP reaches 0.85. */
  seal: number;
  /** The F1 for F and V. */
  bite: number;
  /** The F1 for W and the rounded vowels. */
  round: number;
  /** Correlation of how open the mouth is with how open the phone is. */
  opening: number;
  /** Share of pause frames with the lips together, from 300 ms after speech to 150 ms before it. */
  rest: number;
  /** Changes of the heaviest viseme per true change. */
  flicker: number;
  /** The 99.9th percentile of the change in opening over 10 ms. */
  step: number;
  /** The shift, from -100 to 200 ms, at which `viseme` peaks. Positive is late. */
  lagMs: number;
}

// Durations are in frames.
const [EARLIEST, LATEST] = [-10, 20];
const TOLERANCE = 4;
const [SETTLING, ANTICIPATION] = [30, 15];
/** Weights that sum to less than this look like rest. */
const VISIBLE = 0.15;
const ROUNDED = [VISEMES.indexOf('O'), VISEMES.indexOf('U')];
const AT_REST = new Float32Array(VISEME_COUNT);

type Weights = ArrayLike<number>;

function sumOver(weights: Weights, factor: (viseme: number) => number): number {
  let sum = 0;
  for (let viseme = SIL + 1; viseme < VISEME_COUNT; viseme++) sum += weights[viseme] * factor(viseme);
  return sum;
}

const openingOf = (weights: Weights) => sumOver(weights, (viseme) => OPENNESS[viseme]);
const isParted = (weights: Weights) => sumOver(weights, (viseme) => Number(viseme !== PP)) >= VISIBLE;

function heaviest(weights: Weights): number {
  if (sumOver(weights, () => 1) < VISIBLE) return SIL;
  let best = PP;
  for (let viseme = PP + 1; viseme < VISEME_COUNT; viseme++) if (weights[viseme] > weights[best]) best = viseme;
  return best;
}

/** Each unbroken stretch of `true`, as its first index and the one after its last. */
function* stretches(flags: readonly boolean[]): Generator<[number, number]> {
  for (let from = flags.indexOf(true); from >= 0; ) {
    const gap = flags.indexOf(false, from);
    const to = gap < 0 ? flags.length : gap;
    yield [from, to];
    from = flags.indexOf(true, to);
  }
}

const share = (flags: readonly boolean[]) => flags.filter(Boolean).length / flags.length;
const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

function pearson(xs: readonly number[], ys: readonly number[]): number {
  const [meanX, meanY] = [mean(xs), mean(ys)];
  let [xy, xx, yy] = [0, 0, 0];
  xs.forEach((x, i) => {
    xy += (x - meanX) * (ys[i] - meanY);
    xx += (x - meanX) ** 2;
    yy += (ys[i] - meanY) ** 2;
  });
  return xx * yy > 0 ? xy / Math.sqrt(xx * yy) : 0;
}

function findLag(takes: readonly Take[]): { lag: number; viseme: number } {
  const right = Array<number>(LATEST - EARLIEST + 1).fill(0);
  let speechFrames = 0;
  for (const { frames, shown } of takes) {
    const tops = shown.map(heaviest);
    frames.forEach((accepted, frame) => {
      if (accepted[0] === SIL) return;
      speechFrames++;
      for (let lag = EARLIEST; lag <= LATEST; lag++) if (accepted.includes(tops[frame + lag])) right[lag - EARLIEST]++;
    });
  }
  const most = Math.max(...right);
  return { lag: EARLIEST + right.indexOf(most), viseme: most / speechFrames };
}

function scoreGesture(takes: readonly Take[], visemes: readonly number[], threshold: number) {
  const made: boolean[] = [];
  const justified: boolean[] = [];
  const isNear = (flags: boolean[], from: number, to: number) =>
    flags.slice(Math.max(0, from - TOLERANCE), to + TOLERANCE).includes(true);
  for (const { frames, shown } of takes) {
    const due = frames.map(([target]) => visemes.includes(target));
    const seen = shown.map((weights) => sumOver(weights, (viseme) => Number(visemes.includes(viseme))) >= threshold);
    for (const [from, to] of stretches(due)) made.push(isNear(seen, from, to));
    for (const [from, to] of stretches(seen)) {
      if (frames.slice(from, to).some(([target]) => target !== SIL)) justified.push(isNear(due, from, to));
    }
  }
  const recall = share(made);
  const precision = share(justified) || 0;
  return { recall, f1: recall === 0 ? 0 : (2 * recall * precision) / (recall + precision) };
}

function scoreRest(takes: readonly Take[]): number {
  const inPauses = takes.flatMap(({ frames, shown }) =>
    [...stretches(frames.map(([target]) => target === SIL))].flatMap(([from, to]) =>
      shown.slice(from === 0 ? 0 : from + SETTLING, Math.max(0, to - ANTICIPATION)),
    ),
  );
  return 1 - partedShare(inPauses);
}

function scoreMotion(takes: readonly Take[]): Pick<Figures, 'opening' | 'flicker' | 'step'> {
  const moves = takes.flatMap(({ frames, shown }) =>
    frames.flatMap(([target], i) =>
      i > 0 && target !== SIL
        ? [{ target, isNew: target !== frames[i - 1][0], now: shown[i], before: shown[i - 1] }]
        : [],
    ),
  );
  const steps = Float64Array.from(moves, ({ now, before }) => Math.abs(openingOf(now) - openingOf(before))).sort();
  return {
    opening: pearson(
      moves.map(({ target }) => OPENNESS[target]),
      moves.map(({ now }) => openingOf(now)),
    ),
    flicker:
      share(moves.map(({ now, before }) => heaviest(now) !== heaviest(before))) /
      share(moves.map(({ isNew }) => isNew)),
    step: steps[Math.floor(steps.length * 0.999)] ?? Number.NaN,
  };
}

/** Share of frames in which the lips are apart. */
export function partedShare(shown: Shown): number {
  return share(shown.map(isParted));
}

export function score(takes: readonly Take[]): Figures {
  const { lag, viseme } = findLag(takes);
  const aligned = takes.map(({ frames, shown }) => ({
    frames,
    shown: frames.map((_, i) => shown[i + lag] ?? AT_REST),
  }));
  const closure = scoreGesture(aligned, [PP], 0.5);
  return {
    viseme,
    closure: closure.f1,
    closureRecall: closure.recall,
    seal: scoreGesture(aligned, [PP], 0.85).recall,
    bite: scoreGesture(aligned, [FF], 0.5).f1,
    round: scoreGesture(aligned, ROUNDED, 0.5).f1,
    rest: scoreRest(aligned),
    ...scoreMotion(aligned),
    lagMs: lag * 10,
  };
}
