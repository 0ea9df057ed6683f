import { OPENNESS, VISEMES } from '../../core/visemes.js';
import type { Mapping } from '../mapping.js';
import { define, spelt } from './define.js';

/** All of speech on five vowel shapes. No row sums past 1. */
function vowelRows(a: string, i: string, u: string, e: string, o: string): Mapping['visemes'] {
  return {
    sil: {},
    PP: {},
    FF: { [i]: 0.15 },
    TH: { [i]: 0.25, [e]: 0.15 },
    DD: { [i]: 0.35, [a]: 0.1 },
    kk: { [e]: 0.25, [a]: 0.15 },
    CH: { [u]: 0.4, [i]: 0.3 },
    SS: { [i]: 0.5 },
    nn: { [i]: 0.25, [a]: 0.12 },
    RR: { [u]: 0.45, [o]: 0.12 },
    aa: { [a]: 1 },
    E: { [e]: 1 },
    I: { [i]: 1 },
    O: { [o]: 1 },
    U: { [u]: 1 },
  };
}

const vowel = (name: string, letter: string) => spelt(name, letter, `Fcl_MTH_${letter}`, `MTH_${letter}`);

export const vrm = define(
  'vrm',
  { morphs: 0.65 },
  [vowel('aa', 'A'), vowel('ih', 'I'), vowel('ou', 'U'), vowel('ee', 'E'), vowel('oh', 'O')],
  vowelRows('aa', 'ih', 'ou', 'ee', 'oh'),
  { maxTotal: 1 },
);

export const mmd = define(
  'mmd',
  { morphs: 0.6 },
  ['あ', 'い', 'う', 'え', 'お', 'ん'],
  { ...vowelRows('あ', 'い', 'う', 'え', 'お'), PP: { ん: 1 } },
  { maxTotal: 1 },
);

const OPEN = 'ParamMouthOpenY';
const FORM = 'ParamMouthForm';
const mouth = (open: number, form: number) => ({ [OPEN]: open, [FORM]: form });

// Models draw a negative form as a frown and not as a pucker, so rounding only takes the smile away.
export const live2d = define(
  'live2d',
  { live2d: 0.8 },
  [OPEN, { name: FORM, min: -1, offset: 0.5 }],
  {
    sil: {},
    PP: {},
    FF: mouth(0.08, 0.1),
    TH: mouth(0.25, 0.1),
    DD: mouth(0.28, 0.15),
    kk: mouth(0.35, 0.1),
    CH: mouth(0.25, -0.22),
    SS: mouth(0.15, 0.3),
    nn: mouth(0.25, 0.08),
    RR: mouth(0.3, -0.25),
    aa: mouth(1, 0.08),
    E: mouth(0.6, 0.3),
    I: mouth(0.35, 0.5),
    O: mouth(0.75, -0.4),
    U: mouth(0.3, -0.5),
  },
  { articulators: { opening: { [OPEN]: 1.1 }, rounding: { [FORM]: -0.5 }, spreading: { [FORM]: 0.8 } } },
);

const PARAMETERS = ['ParamA', 'ParamI', 'ParamU', 'ParamE', 'ParamO'] as const;

// On a vowel rig the vowels pick the shape and the opening says how much of it shows.
export const live2dVowels = define(
  'live2d-vowels',
  { live2d: 1 },
  [...PARAMETERS, OPEN],
  Object.fromEntries(
    Object.entries(vowelRows(...PARAMETERS)).map(([viseme, row]) => {
      const open = Object.values(row).reduce((sum, weight) => sum + weight, 0);
      return [viseme, open > 0 ? { ...row, [OPEN]: Math.round(open * 100) / 100 } : row];
    }),
  ),
);

export const jaw = define(
  'jaw',
  { morphs: 0.2 },
  [spelt('jawOpen', 'mouthOpen', 'openMouth', 'openJaw', 'jawDrop')],
  Object.fromEntries(VISEMES.map((viseme, index) => [viseme, OPENNESS[index] ? { jawOpen: OPENNESS[index] } : {}])),
  // With no lips to close over it, this jaw has to make the whole opening.
  { articulators: { opening: { jawOpen: 1 } } },
);
