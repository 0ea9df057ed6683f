// Switches each of the blender's rules off in turn, to show what it earns.
import { MODES } from '../src/blend/modes.js';
import { modeNamed, prepareTrials, retune } from './blend-trials.js';
import type { Figures } from './score.js';

const [name, labelsPath, folder] = process.argv.slice(2);
const mode = modeNamed(folder && name, 'tsx bench/rules.ts listening|speaking LABELS.tsv AUDIO_DIR');
const tuning = MODES[mode].visemes;

// stalePeak, tierFade and gate act on events that a recording of one reader does not have.
const SWITCHED_OFF: Record<string, Record<string, number>> = {
  sharpness: { 'sharpness.power': 1 },
  loyalty: { 'loyalty.share': 0 },
  onset: { 'onset.startAt': tuning.onset.goOnAt },
  release: { 'release.pauseMs': 10 },
  blip: { 'blip.shorterThanMs': 10 },
  readiness: { 'readiness.leadMs': 0 },
  seal: { 'seal.at': 2, 'seal.biteAt': 2 },
  sureSeal: { 'sureSeal.at': 2 },
  doubt: { 'doubt.highest': 1 },
  longNasal: { 'longNasal.sealAt': 2 },
  faintSeal: { 'faintSeal.at': 2 },
  lateSeal: { 'lateSeal.at': 2 },
  effort: { 'effort.softest': 1 },
  speedLimit: { 'speedLimit.openingPerHop': 1, 'speedLimit.weightPerHop': 1 },
};
const COLUMNS: (keyof Figures)[] = ['viseme', 'closure', 'seal', 'bite', 'round', 'opening', 'rest', 'flicker', 'step'];

const trial = await prepareTrials(mode, labelsPath, folder);
const whole = trial(tuning);
const row = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
row(['Without', ...COLUMNS]);
row(['---', ...COLUMNS.map(() => '---')]);
row(['(all rules)', ...COLUMNS.map((column) => whole[column].toFixed(3))]);
for (const [rule, values] of Object.entries(SWITCHED_OFF)) {
  const figures = trial(retune(tuning, values));
  row([rule, ...COLUMNS.map((column) => (figures[column] - whole[column]).toFixed(3).replace(/^-?0.000$/, ''))]);
}
