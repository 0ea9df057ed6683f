/** The 15 mouth shapes, in the order of every weight array. */
export const VISEMES = Object.freeze([
  'sil',
  'PP',
  'FF',
  'TH',
  'DD',
  'kk',
  'CH',
  'SS',
  'nn',
  'RR',
  'aa',
  'E',
  'I',
  'O',
  'U',
] as const);

export type Viseme = (typeof VISEMES)[number];

/** How VRM and Meta's own SDK spell the vowels. */
export const OTHER_SPELLINGS: Readonly<Partial<Record<Viseme, string>>> = { E: 'ee', I: 'ih', O: 'oh', U: 'ou' };

/** The viseme that a file means, in any letter case and with or without a prefix such as `viseme_`. */
export function visemeNamed(name: string): Viseme | undefined {
  const bare = name.toLowerCase().replace(/^(viseme_|(vrc[._])?v_)/, '');
  return VISEMES.find((viseme) => viseme.toLowerCase() === bare || OTHER_SPELLINGS[viseme] === bare);
}

export const VISEME_COUNT = 15;
export const SIL = 0;
export const PP = 1;
export const FF = 2;
export const TH = 3;
export const DD = 4;
export const NN = 8;
export const AA = 10;

/** Two phones move the mouth differently from the rest of their viseme, and are numbered after the visemes. */
export const SCHWA = 15;
export const LATERAL = 16;
export const SOUND_COUNT = 17;

export const visemeOfSound = (sound: number): number => (sound === SCHWA ? AA : sound === LATERAL ? DD : sound);

/** How far each viseme opens the mouth, from 0 to 1. */
export const OPENNESS: readonly number[] = [0, 0, 0.1, 0.25, 0.3, 0.35, 0.25, 0.15, 0.3, 0.35, 1, 0.65, 0.4, 0.7, 0.3];
