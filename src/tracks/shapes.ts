import { VISEMES, type Viseme, visemeNamed } from '../core/visemes.js';
import { classic, openClosed, prestonBlair, rhubarb } from '../rigs/presets/drawings.js';
import type { ShapeSet } from './track.js';

const DRAWINGS = { rhubarb, 'preston-blair': prestonBlair, classic, 'open-closed': openClosed };

export const SHAPE_SETS: readonly ShapeSet[] = ['rhubarb', 'preston-blair', 'classic', 'open-closed', 'visemes'];

/** Of the visemes that share a drawing, the first in this order stands for it. */
const TYPICAL: readonly Viseme[] = ['sil', 'PP', 'FF', 'aa', 'E', 'O', 'U', 'DD', 'nn', ...VISEMES];

/** The names of one set of shapes. */
export interface Shapes {
  readonly set: ShapeSet;
  readonly names: readonly string[];
  readonly rest: string;
  /** The set's own spelling of a name from a file, if it has that shape. */
  find(name: string): string | undefined;
  visemeOf(shape: string): Viseme;
}

export function shapesOf(set: ShapeSet): Shapes {
  const visemes = new Map<string, Viseme>();
  for (const viseme of TYPICAL) {
    const [shape] = set === 'visemes' ? [viseme] : Object.keys(DRAWINGS[set].visemes[viseme] ?? {});
    if (!visemes.has(shape)) visemes.set(shape, viseme);
  }
  const names = [...visemes.keys()];
  const spellings = new Map(names.map((name) => [name.toLowerCase(), name]));
  return {
    set,
    names: set === 'visemes' ? VISEMES : names.toSorted(),
    rest: names[0],
    find: (name) => (set === 'visemes' ? visemeNamed(name.trim()) : spellings.get(name.trim().toLowerCase())),
    visemeOf: (shape) => visemes.get(shape) ?? 'sil',
  };
}

/**
 * The set that knows most of these names, `usual` on a tie. The classic seven are never guessed:
 * their letters are also Rhubarb's, with other meanings.
 */
export function guessShapes(names: readonly string[], usual: ShapeSet): Shapes {
  const distinct = [...new Set(names)];
  const known = (shapes: Shapes) => distinct.filter(shapes.find).length;
  return [usual, ...SHAPE_SETS.filter((set) => set !== 'classic')]
    .map(shapesOf)
    .reduce((best, shapes) => (known(shapes) > known(best) ? shapes : best));
}
