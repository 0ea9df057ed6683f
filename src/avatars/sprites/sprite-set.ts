import { LipSyncError } from '../../core/errors.js';
import { VISEMES, type Viseme } from '../../core/visemes.js';
import type { RigChoice } from '../../rigs/binding.js';
import type { Mapping } from '../../rigs/mapping.js';
import { strongest } from '../../rigs/mixing/neighbours.js';
import { candidatesFor } from '../../rigs/presets/index.js';
import { createFinder, detectMouth, type Mouth, type Part } from '../detection/detect.js';

const SETS = candidatesFor('sprites')
  .map(([set]) => set)
  .sort((a, b) => a.channels.length - b.channels.length);
const USUAL = 'Name them closed and open; closed and A I U E O; by viseme; or as Rhubarb or Preston Blair do.';

export interface SpriteSet {
  readonly mouth: Mouth<Part>;
  /** The drawing of each viseme. */
  readonly shapes: Record<Viseme, string>;
  /** The drawings that the mapping has no name for. */
  readonly strays: string[];
}

/** Works out which set of mouth shapes a list of drawings belongs to. */
export function findSpriteSet(names: readonly string[], mapping: RigChoice['mapping']): SpriteSet {
  const find = createFinder<Part>([{ name: 'drawings', names, labels: names }]);
  // Sets share letters, so the one that explains the most drawings wins, and then the smallest.
  const explained = ({ channels }: Mapping) => channels.filter((channel) => find(channel).length > 0).length;
  const likeliest = SETS.reduce((best, set) => (explained(set) > explained(best) ? set : best));
  const mouth = detectMouth([find], [], { mapping: mapping ?? likeliest });
  const drawingOf = (viseme: Viseme) => {
    const channel = mouth?.rig.channels.indexOf(strongest(mouth.rig.weights[viseme]) ?? '') ?? -1;
    return mouth && channel >= 0 ? names[mouth.matches[channel][0].index] : undefined;
  };
  const rest = drawingOf('sil') ?? drawingOf('PP');
  if (!mouth || rest === undefined || (drawingOf('aa') ?? rest) === rest) {
    const found = names.length > 0 ? `the drawings are: ${names.join(', ')}` : 'there are no drawings';
    throw new LipSyncError('no-mouth', `A sprite needs a closed mouth and an open one, but ${found}. ${USUAL}`);
  }
  const used = mouth.matches.flat().map(({ index }) => names[index]);
  return {
    mouth,
    shapes: Object.fromEntries(VISEMES.map((viseme) => [viseme, drawingOf(viseme) ?? rest])) as Record<Viseme, string>,
    strays: names.filter((name) => !used.includes(name)),
  };
}
