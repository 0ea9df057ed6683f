// Searches for the visemes' constants in src/blend/tuning.ts, on readers held out of training.
import { MODES } from '../src/blend/modes.js';
import type { BlenderTuning } from '../src/blend/tuning.js';
import { modeNamed, prepareTrials, retune, valueAt } from './blend-trials.js';
import type { Figures } from './score.js';

const USAGE = 'tsx bench/tune.ts listening|speaking LABELS.tsv AUDIO_DIR [ROUNDS]';
const [name, labelsPath, folder, rounds = '3'] = process.argv.slice(2);
const mode = modeNamed(folder && name, USAGE);
const live = mode === 'listening';
/** Noise and accents add about a tenth to the flicker of clean readers. */
const maxFlicker = live ? 1.07 : 1;

/** Bounds that the score cannot see the need for: shapes must overlap, lips round early, and rest come gently. */
const LEAST: Record<string, number> = { leadInMs: 8, leadOutMs: 5, 'round.leadInMs': live ? 20 : 45, power: 1 };
const MOST: Record<string, number> = {
  'rest.leadInMs': live ? 100 : 15,
  power: 2.5,
  at: 0.95,
  biteAt: 0.85,
  share: 1.5,
};

const trial = await prepareTrials(mode, labelsPath, folder);

function measure(tuning: BlenderTuning): { figures: Figures; merit: number } {
  const figures = trial(tuning);
  const { viseme, closure, seal, bite, round, opening, rest, flicker, lagMs } = figures;
  const penalty = Math.max(0, flicker - maxFlicker) + Math.max(0, lagMs) / 200;
  return { figures, merit: 2 * viseme + 0.6 * closure + 0.1 * (seal + bite + round + opening + 4 * rest) - penalty };
}

/** A copy with one constant multiplied, or nothing where that leaves its bounds. */
function vary(tuning: BlenderTuning, path: string, factor: number): BlenderTuning | undefined {
  const value = Number((valueAt(tuning, path) * factor).toPrecision(2));
  const key = path.split('.')[1];
  const allowed = value >= (LEAST[path] ?? LEAST[key] ?? 0) && value <= (MOST[path] ?? MOST[key] ?? 100);
  return allowed ? retune(tuning, { [path]: value }) : undefined;
}

const shapes = ['rest', 'lips', 'tongue', 'jaw', 'round'].flatMap((group) =>
  ['strength', 'leadInMs', 'leadOutMs'].map((key) => `${group}.${key}`),
);
const paths = ['loyalty.share', 'seal.at', 'seal.biteAt', 'faintSeal.at', 'lateSeal.at', 'sharpness.power', ...shapes];
let best = MODES[mode].visemes;
let record = measure(best);
for (let round = 0; round < Number(rounds); round++) {
  const stride = 1 + 0.4 / (1 + round / 2);
  for (const path of paths) {
    for (const factor of [stride, 1 / stride]) {
      const before = best;
      for (let varied = vary(best, path, factor); varied; varied = vary(best, path, factor)) {
        const result = measure(varied);
        if (result.merit < record.merit + 2e-4) break;
        [best, record] = [varied, result];
      }
      if (best !== before) break;
    }
  }
  const rounded = (_: string, value: unknown) => (typeof value === 'number' ? Number(value.toFixed(3)) : value);
  const changed = paths.filter((path) => valueAt(best, path) !== valueAt(MODES[mode].visemes, path));
  console.log(JSON.stringify(record.figures, rounded));
  console.log(changed.map((path) => `${path} ${valueAt(best, path)}`).join(', ') || 'No change.');
}
