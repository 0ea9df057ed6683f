import { FACE_LAYERS } from '../../core/face-pose.js';
import type { RigChoice, RigReport } from '../../rigs/binding.js';
import { fold } from '../../rigs/names.js';
import { candidatesFor } from '../../rigs/presets/index.js';
import { createFinder, detectMouth, type Finder, type Mouth, noMouth, type Part, reportOn } from './detect.js';
import { type FaceTerm, FIRST_EMOTION, findFaceTerms } from './face-shapes.js';
import { STILL } from './flaws.js';

export interface Expression {
  readonly isBinary: boolean;
  readonly overrideMouth: string;
}

/** What a 3D avatar offers, whichever engine or file it comes from. */
export interface Inventory<P extends Part> {
  readonly meshes: readonly P[];
  /** A VRM's expressions, which win over the morphs behind them. */
  readonly expressions?: (P & { readonly details: readonly Expression[] }) | undefined;
  /** A part with one control, which turns the jaw bone. */
  readonly jaw?: P | undefined;
  readonly hasHead: boolean;
  readonly hasEyes: boolean;
  readonly notes?: readonly string[];
  /** What else to try on this engine when no mouth is found. */
  readonly cure?: string;
}

export interface Plan<P extends Part> {
  readonly mouth: Mouth<P>;
  /** Whether the mouth can only show one whole shape at a time. */
  readonly binary: boolean;
  readonly terms: readonly FaceTerm<P>[];
  /** The terms of emotions that mute the mouth for as long as they show. */
  readonly blocking: readonly FaceTerm<P>[];
  /** Whether gaze goes to the eye bones rather than to morphs. */
  readonly turnsEyes: boolean;
  readonly report: RigReport;
}

const USUAL = 'Oculus visemes (viseme_aa), ARKit shapes (jawOpen), VRM or MMD vowels, or a jaw bone';

export const jawPart = (bone: string): Part => ({ name: bone, names: ['jawOpen'], labels: [`bone ${bone}`] });

function withJawBone<P extends Part>(find: Finder<P>, bone: P | undefined): Finder<P> {
  return (channel) => {
    const morphs = find(channel);
    if (!bone || fold(channel.name) !== 'jawopen') return morphs;
    // Character Creator's Jaw_Open moves only skin, unless it was exported onto the teeth as well.
    const ofCreator = morphs.some(({ part, index }) => /(?:^|\d_)Jaw_Open$/.test(part.names[index]));
    const moving = morphs.filter(({ part, index }) => part.footprint?.(index) !== STILL);
    const skinOnly = (ofCreator || channel.name === 'Jaw_Open') && !morphs.some(({ part }) => /teeth/i.test(part.name));
    return moving.length === 0 || skinOnly ? [...morphs, { part: bone, index: 0 }] : morphs;
  };
}

/** Decides what drives what. Throws `no-mouth` when nothing on the avatar can speak. */
export function planAvatar<P extends Part>(inventory: Inventory<P>, choice: RigChoice): Plan<P> {
  const { meshes, expressions } = inventory;
  const morphs = createFinder(meshes);
  const first: Finder<P>[] = expressions ? [createFinder<P>([expressions])] : [];
  const mouth = detectMouth([...first, withJawBone(morphs, inventory.jaw)], candidatesFor('morphs'), choice);
  if (!mouth)
    throw noMouth(expressions ? [expressions, ...meshes] : meshes, choice, 'morph targets', USUAL, inventory.cure);

  const detail = ({ part, index }: { part: P; index: number }) =>
    part === expressions ? expressions.details[index] : undefined;
  const spoken = mouth.matches.flat().map(detail);
  const binary = spoken.some((expression) => expression?.isBinary);
  const terms = findFaceTerms([...first, morphs]);
  const blocking = terms.filter((term) => {
    const override = term.source >= FIRST_EMOTION && detail(term)?.overrideMouth;
    return override === 'block' || (override === 'blend' && binary);
  });

  const notes = [...(inventory.notes ?? [])];
  if (binary) notes.push('The mouth expressions are binary, so one shape shows at a time.');
  for (const { part, index } of blocking) {
    notes.push(`"${part.names[index]}" mutes the mouth, so a face pose's emotion leaves it during speech.`);
  }
  const shown = new Set(terms.filter(({ part, index }) => fold(part.names[index]) !== 'jawopen').map((t) => t.layer));
  const turnsEyes = inventory.hasEyes && !shown.has('gaze');
  if (turnsEyes) shown.add('gaze');
  if (inventory.hasHead) shown.add('head');
  const layers = FACE_LAYERS.filter((layer) => shown.has(layer));
  return { mouth, binary, terms, blocking, turnsEyes, report: reportOn(mouth, layers, notes) };
}
