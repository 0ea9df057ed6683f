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
