// How often the lips seal on an M that ends a phrase, and on an N there, which sounds much the same.
import { readFileSync } from 'node:fs';
import { bake } from '../src/bake/bake.js';
import { PP } from '../src/core/visemes.js';
import { createPlayer } from '../src/tracks/player.js';
import { findAudio } from './audio.js';
import { type Phone, readLabels } from './labels.js';

const SEALED = 0.85;
// In frames of 10 ms.
const SHORTEST_PAUSE = 15;
const TOLERANCE = 4;
const LAGS = { listening: 4, speaking: -1 };

const [labelsPath, folder, modelPath] = process.argv.slice(2);
if (!folder) throw new Error('Usage: tsx bench/phrase-ends.ts LABELS.tsv AUDIO_DIR [MODEL]');
const paths = findAudio(folder);
const model = modelPath === undefined ? undefined : readFileSync(modelPath);

function endsPhrase({ name }: Phone, i: number, phones: readonly Phone[]): boolean {
  const next = phones[i + 1];
  const pauses = !next || (next.name === 'SIL' && (next.to - next.from >= SHORTEST_PAUSE || i + 2 === phones.length));
  return (name === 'M' || name === 'N') && pauses;
}

for (const [mode, lag] of Object.entries(LAGS)) {
  const seals: Record<string, boolean[]> = { M: [], N: [] };
  for (const { name, phones } of readLabels(labelsPath)) {
    const endings = phones.filter(endsPhrase);
    if (endings.length === 0) continue;
    const { track } = await bake({ audio: readFileSync(paths.get(name) ?? name), live: mode === 'listening', model });
    const player = createPlayer(track);
    for (const { name: phone, from, to } of endings) {
      const frames = Array.from({ length: to - from + 2 * TOLERANCE }, (_, i) => from - TOLERANCE + lag + i);
      seals[phone].push(frames.some((frame) => player.sample(frame / 100).visemes[PP] >= SEALED));
    }
  }
  const shares = Object.entries(seals).map(([phone, all]) => {
    return `${phone} seals in ${((100 * all.filter(Boolean).length) / all.length).toFixed(0)}% of ${all.length}`;
  });
  console.log(`${mode}: ${shares.join(', ')}`);
}
