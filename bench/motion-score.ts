import { readFileSync } from 'node:fs';
import { MEASURES, type Motion } from './head.js';
import type { Phone } from './labels.js';

/** Tracked lips: a value of each measure for every video frame, and the frames between which there is speech. */
export type Film = Record<(typeof MEASURES)[number], number[]> & {
  readonly name: string;
  readonly fps: number;
  readonly speech: readonly [number, number];
};

export interface FilmTake {
  readonly film: Film;
  readonly motion: Motion;
}

export interface PhoneTake {
  readonly phones: readonly Phone[];
  readonly motion: Motion;
}

const [GAP, JAW, WIDTH] = MEASURES.keys();
/** Gaps at which the lips count as together, and as apart. */
const [TOGETHER, APART] = [12, 40];
// In frames of 10 ms.
const TOLERANCE = 4;
const FULL_VOWEL = 6;
const shifts = (latest: number) => Array.from({ length: latest + 11 }, (_, i) => i - 10);

export function readFilms(path: string): Film[] {
  const lines = readFileSync(path, 'utf8').split('\n');
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const length = (values: readonly number[]) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
const best = <T>(options: T[], merit: (option: T) => number) => {
  const merits = options.map(merit);
  return options[merits.indexOf(Math.max(...merits))];
};

/** Several clips' curves in a row, each less its own mean, and scaled to a length of 1. */
function pool(curves: readonly number[][]) {
  const deviations = curves.flatMap((curve) => {
    const middle = mean(curve);
    return curve.map((value) => value - middle);
  });
  const size = length(deviations) || 1;
  const accelerations = curves.flatMap((curve) => curve.slice(2).map((x, i) => x - 2 * curve[i + 1] + curve[i]));
  return { shape: deviations.map((value) => value / size), size, abruptness: length(accelerations) / size };
}

/** Compares each measure with the film's during speech, with the mouth taken `lag` frames late. */
export function compareWithFilm(takes: readonly FilmTake[], lag: number) {
  return MEASURES.map((measure, m) => {
    const filmed = takes.map(({ film }) => film[measure].slice(...film.speech));
    const shown = takes.map(({ film, motion }, take) =>
      filmed[take].map((_, i) => {
        const frame = Math.round(((film.speech[0] + i + 0.5) * 100) / film.fps) + lag;
        return Math.max(0, motion[m][frame] ?? motion[m][0]);
      }),
    );
    const [ours, theirs] = [pool(shown), pool(filmed)];
    const misses = ours.shape.map((value, i) => value - theirs.shape[i]);
    return {
      misses,
      correlation: ours.shape.reduce((sum, value, i) => sum + value * theirs.shape[i], 0),
      range: ours.size / theirs.size,
      haste: ours.abruptness / theirs.abruptness,
    };
  });
}

export function scoreAgainstFilm(takes: readonly FilmTake[]) {
  const lag = best(shifts(20), (shift) => mean(compareWithFilm(takes, shift).map(({ correlation }) => correlation)));
  const [gap, jaw, width] = compareWithFilm(takes, lag);
  return {
    gap: gap.correlation,
    jaw: jaw.correlation,
    width: width.correlation,
    haste: Math.max(gap.haste, jaw.haste),
    lagMs: 10 * lag,
    gapRange: gap.range,
    jawRange: jaw.range,
    widthRange: width.range,
  };
}

type Test = (phone: Phone, next: Phone | undefined) => boolean;

const among = (names: string) => {
  const set = new Set(names.split(' '));
  return (phone: Phone | undefined) => set.has(phone?.name ?? '');
};
const isClosure = among('P B M');
const isRounded = among('AO OW UH UW W');
const isSpread = among('EH EY IH IY');
const isLingual = among('D G K L N S T Z');
const isFullVowel: Test = ({ name, from, to }) => 'AEIOU'.includes(name[0]) && to - from >= FULL_VOWEL;

function meanOver(takes: readonly PhoneTake[], test: Test, read: (motion: Motion, phone: Phone) => number): number {
  return mean(
    takes.flatMap(({ phones, motion }) => phones.filter((p, i) => test(p, phones[i + 1])).map((p) => read(motion, p))),
  );
}

const middleOf = (measure: number, lag: number) => (motion: Motion, phone: Phone) =>
  motion[measure][Math.floor((phone.from + phone.to) / 2) + lag] ?? motion[measure][0];

/** The shift at which the lips are tightest in the middle of P, B and M. */
export const closureLag = (takes: readonly PhoneTake[]): number =>
  best(shifts(15), (shift) => -meanOver(takes, isClosure, middleOf(GAP, shift)));

/** How much of the next vowel's rounding or spreading shows in the middle of a tongue consonant. */
export function anticipation(takes: readonly PhoneTake[], lag: number): number {
  const widthOn = (test: Test) => meanOver(takes, test, middleOf(WIDTH, lag));
  const before = (vowel: typeof isSpread) => widthOn((phone, next) => isLingual(phone) && vowel(next));
  return (before(isSpread) - before(isRounded)) / (widthOn(isSpread) - widthOn(isRounded));
}

/** The jaw's largest move in 10 ms, leaving out the largest thousandth. */
export function jawStep(takes: readonly PhoneTake[]): number {
  const steps: number[] = [];
  for (const { motion } of takes) {
    for (let i = 1; i < motion[JAW].length; i++) steps.push(Math.abs(motion[JAW][i] - motion[JAW][i - 1]));
  }
  return new Float64Array(steps).sort()[Math.floor(steps.length * 0.999)];
}

export function scoreAgainstPhones(takes: readonly PhoneTake[], lag = closureLag(takes)) {
  const gaps = (motion: Motion, { from, to }: Phone, margin: number) =>
    motion[GAP].subarray(Math.max(0, from - margin + lag), Math.max(1, to + margin + lag));
  return {
    meet: meanOver(takes, isClosure, (motion, phone) =>
      Number(gaps(motion, phone, TOLERANCE).some((x) => x <= TOGETHER)),
    ),
    part: meanOver(takes, isFullVowel, (motion, phone) => Number(gaps(motion, phone, 0).some((x) => x >= APART))),
    pierce: -takes.reduce((least, { motion }) => motion[GAP].reduce((a, b) => Math.min(a, b), least), 0),
    anticipation: anticipation(takes, lag),
    jawStep: jawStep(takes),
  };
}
