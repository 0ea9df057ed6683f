import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { fromRoot } from '../scripts/entries.js';
import { checkOneOf, checkRange } from '../src/core/checks.js';

export const NAMES = ['listening', 'speaking', 'headaudio', 'wawa', 'loudness'] as const;
export type Name = (typeof NAMES)[number];

export const USAGE = `Usage: npm run bench -- [LABELS.tsv [AUDIO_DIR]] [options]

Scores lipstream and its peers on the same 48 kHz audio, and measures their CPU cost.
Each row of LABELS.tsv is an id, a tab, and ARPAbet phones with lengths in 10 ms frames: SIL:20 M:8 AA:15.
AUDIO_DIR holds <id>.wav, .flac, .mp3, .ogg or .opus. It defaults to the folder named like the labels, or their own.

  --gain DB      make the audio louder or quieter, such as -25
  --noise DIR    mix in these recordings, and report how often each parts the lips by itself
  --snr DB       speech-to-noise ratio for --noise (10)
  --telephone    8 kHz µ-law, cut below 300 Hz
  --only NAMES   some of ${NAMES.join(',')}
  --no-cost      skip the CPU measurement
  --json         print JSON`;

export type Options = ReturnType<typeof parseOptions>;

export function parseOptions(argv: readonly string[]) {
  const { values, positionals } = parseArgs({
    // parseArgs would take a negative number for an option.
    args: argv
      .join('\0')
      .replace(/(--gain|--snr)\0/g, '$1=')
      .split('\0')
      .filter(Boolean),
    allowPositionals: true,
    options: {
      gain: { type: 'string', default: '0' },
      noise: { type: 'string' },
      snr: { type: 'string' },
      telephone: { type: 'boolean', default: false },
      only: { type: 'string', multiple: true, default: [...NAMES] },
      'no-cost': { type: 'boolean', default: false },
      json: { type: 'boolean', default: false },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  if (positionals.length > 2) throw new Error('Give one labels file, and at most one audio folder.');
  if (values.snr !== undefined && !values.noise) throw new Error('--snr needs --noise DIR.');
  // npm runs scripts in the package's folder, and says here where the user was.
  const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? '.', path);
  const labels = positionals[0] ? fromUser(positionals[0]) : fromRoot('test/fixtures/speech.tsv');
  const namesake = labels.replace(/\.\w+$/, '');
  const defaultFolder = namesake !== labels && existsSync(namesake) ? namesake : dirname(labels);
  return {
    labels,
    audioFolder: positionals[1] ? fromUser(positionals[1]) : defaultFolder,
    noiseFolder: values.noise && fromUser(values.noise),
    gainDb: checkRange('--gain', Number(values.gain), -80, 40),
    snrDb: checkRange('--snr', Number(values.snr ?? 10), -20, 80),
    telephone: values.telephone,
    names: [...new Set(values.only.flatMap((list) => list.split(',')))].map((name) =>
      checkOneOf('--only', name, NAMES),
    ),
    cost: !values['no-cost'],
    json: values.json,
    help: values.help,
  };
}
