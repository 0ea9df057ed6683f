import { readFileSync } from 'node:fs';
import { VISEMES, type Viseme } from '../src/core/visemes.js';

/** The visemes that are right for one 10 ms frame. The first is the target. */
export type Accepted = readonly number[];

/** A phone, from its first frame to the one after its last. */
export interface Phone {
  readonly name: string;
  readonly from: number;
  readonly to: number;
}

export interface Labels {
  readonly name: string;
  readonly phones: readonly Phone[];
  readonly frames: readonly Accepted[];
}

// Kept apart from the library's own phoneme table, so that a mistake there cannot mark itself right.
const TARGETS: Record<Viseme, string> = {
  sil: 'SIL',
  PP: 'P B M',
  FF: 'F V',
  TH: 'TH DH',
  DD: 'T D L',
  kk: 'K G HH',
  CH: 'CH JH SH ZH',
  SS: 'S Z',
  nn: 'N NG',
  RR: 'R ER',
  aa: 'AA AE AH AY',
  E: 'EH EY IH',
  I: 'IY Y',
  O: 'AO AW OW OY',
  U: 'UH UW W',
};
const ALSO_RIGHT: Record<string, Viseme[]> = {
  L: ['nn'],
  NG: ['kk'],
  HH: ['aa', 'E', 'I', 'O', 'U'],
  AY: ['I'],
  EY: ['I'],
  IH: ['I'],
  OY: ['I'],
  OW: ['U'],
  AW: ['aa', 'U'],
};
const ACCEPTED = new Map(
  VISEMES.flatMap((target) =>
    TARGETS[target].split(' ').map((phone) => {
      const accepted = [target, ...(ALSO_RIGHT[phone] ?? [])].map((name) => VISEMES.indexOf(name));
      return [phone, accepted] as const;
    }),
  ),
);

/** Reads rows of `id <tab> PHONE:frames PHONE:frames ...`, in ARPAbet and 10 ms frames. Later columns are ignored. */
export function parseLabels(text: string): Labels[] {
  const rows = text.split(/\r\n?|\n/).flatMap((row, index) => {
    if (!row.trim()) return [];
    const [name, items = ''] = row.split('\t').map((cell) => cell.replaceAll('"', '').trim());
    const phones: Phone[] = [];
    const frames = items.split(/\s+/).flatMap((item) => {
      const [, phone, count] = /^([A-Z]+)[0-2]?:(\d{1,6})$/.exec(item.toUpperCase()) ?? [];
      const accepted = ACCEPTED.get(phone);
      const from = phones.at(-1)?.to ?? 0;
      phones.push({ name: phone, from, to: from + Number(count) });
      if (accepted) return Array<Accepted>(Number(count)).fill(accepted);
      throw new Error(
        `Line ${index + 1} of the labels has "${item}" where an id, a tab and phones such as AA:12 belong.`,
      );
    });
    return [{ name, phones, frames }];
  });
  if (rows.length === 0) throw new Error('The labels file is empty.');
  return rows;
}

export function readLabels(path: string): Labels[] {
  const bytes = readFileSync(path);
  return parseLabels(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes));
}
