import type { Mapping } from '../../rigs/mapping.js';
import { strongest } from '../../rigs/mixing/neighbours.js';
import type { Finder, Part } from './detect.js';

/** What a morph that moves nothing has for a footprint. */
export const STILL = 'still';

/** The box around a morph's offsets, as text: two morphs with the same one are taken for copies. */
export function footprintOf(min: readonly number[], max: readonly number[]): string {
  const bounds = [...min, ...max];
  return bounds.every((bound) => Math.abs(bound) < 1e-7) ? STILL : bounds.map(Math.fround).join();
}

/** `offset(i, axis)` is how far the morph moves vertex `i`. */
export function measureFootprint(count: number, offset: (i: number, axis: number) => number): string {
  const [min, max] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (let i = 0; i < count; i++) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], offset(i, axis));
      max[axis] = Math.max(max[axis], offset(i, axis));
    }
  }
  return footprintOf(min, max);
}

/** The footprint of a morph that an expression shows at `weight`. */
export function scaleFootprint(footprint: string | undefined, weight = 1): string | undefined {
  return weight === 0 ? STILL : footprint === undefined || footprint === STILL ? footprint : `${footprint}×${weight}`;
}

/** The footprint of several morphs that move together. It is unknown if any of theirs is. */
export function joinFootprints(footprints: readonly (string | undefined)[]): string | undefined {
  if (footprints.length === 0 || footprints.includes(undefined)) return undefined;
  return footprints.filter((footprint) => footprint !== STILL).join(';') || STILL;
}

export interface Flaws {
  /** Channels that do not do what their names say. */
  readonly channels: ReadonlySet<string>;
  /** Those of them that a viseme is better off borrowing around. */
  readonly unusable: ReadonlySet<string>;
  readonly notes: readonly string[];
}

/** Looks at what a mapping's channels really move on an avatar. */
export function findFlaws<P extends Part>(mapping: Mapping, find: Finder<P>): Flaws {
  const footprints = new Map<string | undefined, string | undefined>();
  for (const channel of mapping.channels) {
    const matches = find(channel);
    if (matches.length > 0)
      footprints.set(channel.name, joinFootprints(matches.map((m) => m.part.footprint?.(m.index))));
  }
  const rows = mapping.visemes;
  const shut = [rows.sil, rows.PP].map((row) => strongest(row ?? {}));
  const vowels = [rows.aa, rows.E, rows.I, rows.O, rows.U].map((row) => strongest(row ?? {}));
  // Shut lips are often the face at rest, so those two may be empty.
  const empty = [...footprints.keys()].filter((name) => footprints.get(name) === STILL && !shut.includes(name));
  const notes = empty.length > 0 ? [`These shapes move nothing: ${empty.join(', ')}.`] : [];

  // Where the vowels cannot be told apart by their footprints, neither can a copy.
  const telling = new Set(vowels.map((name) => footprints.get(name))).size > 2;
  const copies = shut.filter((name) => {
    const footprint = footprints.get(name);
    const twin =
      telling && footprint !== undefined && footprint !== STILL && vowels.find((v) => footprints.get(v) === footprint);
    if (twin && twin !== name) notes.push(`${name} is a copy of ${twin}, so it is not used and the lips shut at rest.`);
    return twin && twin !== name;
  });
  const isAlone = (name: string | undefined) => Object.values(rows).some((row) => Object.keys(row).join() === name);
  const someMove = vowels.some((name) => footprints.has(name) && footprints.get(name) !== STILL);
  return {
    channels: new Set([...empty, ...copies] as string[]),
    unusable: new Set([...(someMove ? empty.filter(isAlone) : []), ...copies] as string[]),
    notes,
  };
}
