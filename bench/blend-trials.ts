import type { ModeName } from '../src/blend/options.js';
import type { BlenderTuning } from '../src/blend/tuning.js';
import { findAudio, readAudio } from './audio.js';
import { readLabels } from './labels.js';
import { blend, packetsOf, TIMES } from './packets.js';
import { type Figures, score } from './score.js';

export function modeNamed(name: string, usage: string): ModeName {
  if (name === 'listening') return name;
  if (name === 'speaking') return 'lookingAhead';
  throw new Error(`Usage: ${usage}`);
}

/** Analyses labelled speech once, and gives a function that scores any tuning on it. Its `lagMs` is the blend's own. */
export async function prepareTrials(mode: ModeName, labelsPath: string, folder: string) {
  const paths = findAudio(folder);
  const clips: (ReturnType<typeof readLabels>[number] & { packets: Float64Array[] })[] = [];
  for (const labels of readLabels(labelsPath)) {
    const audio = await readAudio(paths.get(labels.name) ?? labels.name);
    clips.push({ ...labels, packets: packetsOf(audio, TIMES[mode].lookAhead) });
  }
  return (tuning: BlenderTuning): Figures =>
    score(
      clips.map(({ frames, packets }) => ({ frames, shown: blend(packets, tuning).map(({ weights }) => weights) })),
    );
}

/** A copy of a tuning with other values, by paths such as `seal.at`. */
export function retune(tuning: BlenderTuning, values: Record<string, number>): BlenderTuning {
  const copy = structuredClone(tuning);
  for (const [path, value] of Object.entries(values)) {
    const [rule, name] = path.split('.');
    Object.assign(copy[rule as keyof BlenderTuning], { [name]: value });
  }
  return copy;
}

export function valueAt(tuning: BlenderTuning, path: string): number {
  const [rule, name] = path.split('.');
  return Reflect.get(tuning[rule as keyof BlenderTuning], name);
}
