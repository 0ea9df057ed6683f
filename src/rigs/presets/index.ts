import type { Mapping } from '../mapping.js';
import { type Detection, detections } from './define.js';
import { classic, openClosed, prestonBlair, rhubarb, vowelDrawings } from './drawings.js';
import { arkit, characterCreator, characterCreatorDirect, characterGenerator, microsoft, oculus } from './morphs.js';
import { jaw, live2d, live2dVowels, mmd, vrm } from './vowels.js';

/** The built-in mappings, by name. */
export const presets = Object.freeze({
  oculus,
  arkit,
  vrm,
  mmd,
  live2d,
  'live2d-vowels': live2dVowels,
  'character-creator': characterCreator,
  'character-creator-direct': characterCreatorDirect,
  'character-generator': characterGenerator,
  microsoft,
  jaw,
  rhubarb,
  'preston-blair': prestonBlair,
  classic,
  'vowel-drawings': vowelDrawings,
  'open-closed': openClosed,
});

export type PresetName = keyof typeof presets;

/** A mapping, and how good speech looks on a face that has all of it. */
export type Candidate = readonly [mapping: Mapping, quality: number];

/** The presets to try on one kind of avatar, the best first. */
export function candidatesFor(kind: keyof Detection): Candidate[] {
  return Object.values(presets)
    .map((mapping): Candidate => [mapping, detections.get(mapping)?.[kind] ?? 0])
    .filter(([, quality]) => quality > 0)
    .sort(([, first], [, second]) => second - first);
}
