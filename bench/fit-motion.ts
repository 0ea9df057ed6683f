// Fits the articulators' constants to filmed lips, with labelled speech as a guard, and writes src/blend/fitted.ts.
import { writeFileSync } from 'node:fs';
import { MODES } from '../src/blend/modes.js';
import type { Fitted, MotionTuning } from '../src/blend/motion-tuning.js';
import { MouthMover } from '../src/blend/mouth-mover.js';
import { type ModeName, resolveBlend } from '../src/blend/options.js';
import { createRig } from '../src/rigs/rig.js';
import { findAudio, readAudio } from './audio.js';
import { filmHead, readHead } from './head.js';
import { readLabels } from './labels.js';
import { minimise } from './least-squares.js';
import { constantsAt, PULL, printConstants, START } from './motion-constants.js';
import {
  anticipation,
  compareWithFilm,
  jawStep,
  readFilms,
  scoreAgainstFilm,
  scoreAgainstPhones,
} from './motion-score.js';
import { blend, packetsOf, TIMES } from './packets.js';

const [headPath, filmsPath, filmedFolder, labelsPath, labelledFolder, rounds = '4'] = process.argv.slice(2);
if (!labelledFolder) {
  throw new Error('Usage: tsx bench/fit-motion.ts HEAD.json FILMED.jsonl FILMED_DIR LABELS.tsv AUDIO_DIR [ROUNDS]');
}

/** What the fit aims at in each mode. The lags are in frames, against the film and against the phones. */
const AIMS = {
  listening: { filmLag: 5, phoneLag: 4, haste: 1.3, anticipation: 0.22, jawStep: 27 },
  lookingAhead: { filmLag: -1, phoneLag: -2, haste: 1.07, anticipation: 0.42, jawStep: 22 },
};
/** Over the film's. A little more than life reads better on a screen, and rounding shows in more than the width. */
const RANGES = [0.75, 1.05, 1.4];
/** One clip in so many is fitted to, and the rest show whether the fit holds. */
const FIT_EVERY = 3;
const GUARD_CLIPS = 16;

const head = readHead(headPath);
const rig = createRig('arkit');
const settings = resolveBlend({});
const modes = Object.keys(AIMS) as ModeName[];

/** The analysis and the visemes' blend do not depend on the constants, so they are run once. */
async function hear<T extends { name: string }>(clips: T[], folder: string, secondsOf: (clip: T) => number) {
  const paths = findAudio(folder);
  const heard = [];
  for (const clip of clips) {
    const audio = await readAudio(paths.get(clip.name) ?? clip.name);
    const replay = (mode: ModeName) => {
      const packets = packetsOf(audio, TIMES[mode].lookAhead).slice(0, 100 * secondsOf(clip));
      return { packets, leads: blend(packets, MODES[mode].visemes) };
    };
    heard.push({ clip, listening: replay('listening'), lookingAhead: replay('lookingAhead') });
  }
  return heard;
}

const films = await hear(readFilms(filmsPath), filmedFolder, ({ speech, fps }) => speech[1] / fps + 0.25);
const everyLabel = readLabels(labelsPath);
const guards = await hear(
  everyLabel.filter((_, i) => i % Math.ceil(everyLabel.length / GUARD_CLIPS) === 0),
  labelledFolder,
  () => Infinity,
);

function move({ packets, leads }: (typeof films)[number]['listening'], mode: ModeName, tuning: MotionTuning) {
  const mover = new MouthMover(settings, tuning);
  const pose = { visemes: new Float32Array(leads[0].weights), mouth: new Float32Array(mover.mouth) };
  const { motion, show } = filmHead(head, rig, packets.length);
  packets.forEach((packet, hop) => {
    mover.step(packet, leads[hop]);
    pose.mouth.set(mover.mouth);
    show(pose, hop + TIMES[mode].shownAfter);
  });
  return motion;
}

function perform(constants: Fitted, mode: ModeName, filmed: typeof films) {
  const tuning = { ...constants.shared, ...constants[mode] };
  return {
    filmTakes: filmed.map((heard) => ({ film: heard.clip, motion: move(heard[mode], mode, tuning) })),
    phoneTakes: guards.map((heard) => ({ phones: heard.clip.phones, motion: move(heard[mode], mode, tuning) })),
  };
}

const fitted = films.filter((_, i) => i % FIT_EVERY === 0);
const unseen = films.filter((_, i) => i % FIT_EVERY !== 0);
const earlier = new Map<ModeName, { key: string; misses: number[] }>();

function missesIn(mode: ModeName, constants: Fitted): number[] {
  const key = JSON.stringify([constants.shared, constants[mode]]);
  if (earlier.get(mode)?.key === key) return earlier.get(mode)?.misses ?? [];
  const aim = AIMS[mode];
  const { filmTakes, phoneTakes } = perform(constants, mode, fitted);
  const compared = compareWithFilm(filmTakes, aim.filmLag);
  const limits = [
    ...compared.flatMap(({ range, haste }, m) => [Math.log(range / RANGES[m]), 2 * Math.max(0, haste - aim.haste)]),
    3 * Math.max(0, aim.anticipation - anticipation(phoneTakes, aim.phoneLag)),
    2 * Math.max(0, jawStep(phoneTakes) / aim.jawStep - 1),
  ];
  const misses = limits.concat(...compared.map((measure) => measure.misses));
  earlier.set(mode, { key, misses });
  return misses;
}

function missesAt(point: number[]): Float64Array {
  const constants = constantsAt(point);
  return new Float64Array(
    point.map((value, i) => value * PULL[i]).concat(...modes.map((mode) => missesIn(mode, constants))),
  );
}

function report(constants: Fitted): void {
  for (const mode of modes) {
    const { filmTakes, phoneTakes } = perform(constants, mode, unseen);
    const figures = Object.entries({ ...scoreAgainstFilm(filmTakes), ...scoreAgainstPhones(phoneTakes) });
    console.log(mode.padEnd(13), figures.map(([name, value]) => `${name} ${+value.toFixed(3)}`).join('  '));
  }
}

report(constantsAt(START));
let round = 0;
for (const point of Number(rounds) > 0 ? minimise(START, missesAt) : []) {
  report(constantsAt(point));
  writeFileSync(new URL('../src/blend/fitted.ts', import.meta.url), printConstants(constantsAt(point)));
  if (++round === Number(rounds)) break;
}
