import { OPENNESS, VISEMES, type Viseme } from '../../core/visemes.js';
import type { Mapping, Weights } from '../mapping.js';

type Mix = Partial<Record<Viseme, number>>;

/** Stand-ins for each viseme, the closest first. */
const NEIGHBOURS: Record<Viseme, Mix[]> = {
  sil: [],
  PP: [{ sil: 1 }],
  FF: [{ PP: 0.6, SS: 0.3 }, { sil: 0.85, I: 0.15 }, { PP: 1 }, { sil: 1 }],
  TH: [{ DD: 1 }, { nn: 1 }, { SS: 0.7, E: 0.2 }, { I: 0.25, E: 0.15 }],
  DD: [{ nn: 1 }, { SS: 0.6, kk: 0.4 }, { TH: 0.8 }, { I: 0.35, aa: 0.1 }],
  kk: [{ DD: 0.7, E: 0.3 }, { nn: 1 }, { E: 0.25, aa: 0.15 }],
  CH: [{ SS: 0.6, U: 0.4 }, { U: 0.4, I: 0.3 }, { SS: 1 }],
  SS: [{ DD: 0.6, I: 0.3 }, { I: 0.5 }, { CH: 0.7 }, { E: 0.3 }],
  nn: [{ DD: 1 }, { kk: 0.8 }, { I: 0.25, aa: 0.12 }],
  RR: [{ U: 0.45, O: 0.12 }, { U: 0.55 }, { O: 0.4 }],
  aa: [{ E: 0.55, O: 0.45 }, { E: 1 }, { O: 1 }],
  E: [{ I: 0.55, aa: 0.45 }, { I: 1 }],
  I: [{ SS: 0.4, E: 0.6 }, { E: 0.65 }],
  O: [{ U: 0.55, aa: 0.45 }, { U: 1 }],
  U: [{ RR: 0.4, O: 0.5 }, { O: 0.6 }],
};

/** A viseme keeps its own row while this share of the row's weight lands on channels that exist. */
const ENOUGH = 0.4;

const total = (row: Weights) => Object.values(row).reduce((sum, weight) => sum + Math.abs(weight), 0);

export function strongest(row: Weights): string | undefined {
  return Object.keys(row).sort((a, b) => row[b] - row[a])[0];
}

export interface Rows {
  readonly weights: Record<Viseme, Weights>;
  /** The visemes that lack a shape of their own. */
  readonly borrowed: Viseme[];
}

/** A row for every viseme, using only the channels that `has` accepts. */
export function completeRows(mapping: Mapping, has: (channel: string) => boolean): Rows {
  const remains = (viseme: Viseme) =>
    Object.fromEntries(Object.entries(mapping.visemes[viseme] ?? {}).filter(([name, weight]) => weight && has(name)));
  const isWhole = (viseme: Viseme) => {
    const row = mapping.visemes[viseme];
    return viseme === 'sil' || (row !== undefined && total(remains(viseme)) >= ENOUGH * total(row));
  };
  const borrow = (viseme: Viseme): Weights => {
    const lastResort: Mix = { aa: OPENNESS[VISEMES.indexOf(viseme)] };
    const mix = [...NEIGHBOURS[viseme], lastResort].find((option) => (Object.keys(option) as Viseme[]).every(isWhole));
    if (!mix) return remains(viseme);
    const row = new Map<string, number>();
    for (const [neighbour, share] of Object.entries(mix)) {
      for (const [name, weight] of Object.entries(remains(neighbour as Viseme))) {
        row.set(name, (row.get(name) ?? 0) + share * weight);
      }
    }
    return Object.fromEntries(row);
  };
  const rows = VISEMES.map((viseme) => [viseme, isWhole(viseme) ? remains(viseme) : borrow(viseme)]);
  return { weights: Object.fromEntries(rows), borrowed: VISEMES.filter((viseme) => !isWhole(viseme)) };
}
