// Accuracy against lag: listening at each `lagMs`, and the peers.
import { writeFileSync } from 'node:fs';
import { findAudio, readAudio } from './audio.js';
import { headAudio } from './contenders/head-audio.js';
import { lipstream } from './contenders/lipstream.js';
import { loudness } from './contenders/loudness.js';
import { wawa } from './contenders/wawa.js';
import { drawCurve, type Point } from './curve-chart.js';
import { readLabels } from './labels.js';
import { type Shown, score } from './score.js';

const LAGS_MS = [20, 30, 40, 50, 70, 90, 110, 140];

const [labelsPath, folder, chartPath] = process.argv.slice(2);
if (!folder) throw new Error('Usage: tsx bench/curve.ts LABELS.tsv AUDIO_DIR [CHART.svg]');
const paths = findAudio(folder);
const clips = await Promise.all(
  readLabels(labelsPath).map(async ({ name, frames }) => ({ frames, audio: await readAudio(paths.get(name) ?? name) })),
);

async function measure(name: string, show: (audio: Float32Array) => Shown | Promise<Shown>): Promise<Point> {
  const takes = [];
  for (const { frames, audio } of clips) takes.push({ frames, shown: await show(audio) });
  const { lagMs, viseme, closure } = score(takes);
  console.log(`| ${name} | ${lagMs} | ${viseme.toFixed(3)} | ${closure.toFixed(3)} |`);
  return { name, lagMs, viseme };
}

console.log('| Contender | lagMs | viseme | closure |\n| --- | --- | --- | --- |');
const ours: Point[] = [];
for (const lagMs of LAGS_MS) {
  ours.push(await measure(`lipstream, lagMs ${lagMs}`, (await lipstream('listening', { lagMs })).show));
}
const peers: Point[] = [];
for (const [name, create] of Object.entries({ HeadAudio: headAudio, 'wawa-lipsync': wawa, Loudness: loudness })) {
  peers.push(await measure(name, (await create()).show));
}
if (chartPath) writeFileSync(chartPath, drawCurve(ours, peers));
