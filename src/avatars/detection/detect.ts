import { LipSyncError } from '../../core/errors.js';
import type { FaceLayer } from '../../core/face-pose.js';
import { VISEMES } from '../../core/visemes.js';
import type { RigChoice, RigReport } from '../../rigs/binding.js';
import { resolveMapping } from '../../rigs/files/parse-mapping.js';
import { resolveTuning } from '../../rigs/files/parse-tuning.js';
import type { Channel, Mapping } from '../../rigs/mapping.js';
import { completeRows, strongest } from '../../rigs/mixing/neighbours.js';
import { createNameFinder } from '../../rigs/names.js';
import type { Candidate } from '../../rigs/presets/index.js';
import { compileRig, type Rig } from '../../rigs/rig.js';
import { findFlaws } from './flaws.js';

/** A set of named controls: the morphs of one mesh, a VRM's expressions, a model's parameters. */
export interface Part {
  readonly name: string;
  /** An empty name marks a control that must not be used. */
  readonly names: readonly string[];
  /** What reports call the controls, where that is not `part/name`. */
  readonly labels?: readonly string[];
  /** What a control moves, where that is known: see `footprintOf`. */
  footprint?(index: number): string | undefined;
}

export interface Match<P extends Part> {
  readonly part: P;
  readonly index: number;
}

export type Finder<P extends Part> = (channel: Channel) => Match<P>[];

export interface Mouth<P extends Part> {
  readonly rig: Rig;
  /** The controls of each of the rig's channels. */
  readonly matches: readonly Match<P>[][];
  readonly missing: readonly string[];
  readonly notes: readonly string[];
}

export const labelOf = ({ part, index }: Match<Part>) => part.labels?.[index] ?? `${part.name}/${part.names[index]}`;

/** Finds a channel on every part, since head, teeth and tongue each have their own copy. */
export function createFinder<P extends Part>(parts: readonly P[]): Finder<P> {
  const finders = parts.map(({ names }) => createNameFinder(names));
  return (channel) =>
    parts.map((part, at) => ({ part, index: finders[at](channel) })).filter(({ index }) => index >= 0);
}

/** From 0, when the mouth could not open, to 1. */
function coverage(mapping: Mapping, found: ReadonlySet<string>, guessing: boolean): number {
  if (Object.keys(mapping.visemes).length === 0) return found.size;
  const { weights, borrowed } = completeRows(mapping, (name) => found.has(name));
  if (!guessing) return VISEMES.slice(1).some((viseme) => Object.keys(weights[viseme]).length > 0) ? found.size : 0;
  // A lone morph called "E" or "O" is more likely anything else.
  if (Object.keys(weights.aa).length === 0 || (borrowed.includes('aa') && found.size < 2)) return 0;
  const opens = borrowed.includes('aa') || found.has(strongest(mapping.visemes.aa ?? {}) ?? '');
  const whole = Math.min(1 - borrowed.length / (VISEMES.length - 1), (1.5 * found.size) / mapping.channels.length);
  return opens ? whole : whole / 4;
}

/** The part of a candidate's score that goes by names. The rest goes by what its shapes really move. */
const BY_NAME = 0.3;

/** Picks the best pair of mapping and finder. Of equals, the first wins. */
export function detectMouth<P extends Part>(
  finders: readonly Finder<P>[],
  candidates: readonly Candidate[],
  choice: RigChoice,
): Mouth<P> | undefined {
  const tuning = resolveTuning(choice.tuning);
  const chosen = choice.mapping ?? choice.rig;
  const guessing = chosen === undefined;
  const options: readonly Candidate[] = guessing ? candidates : [[resolveMapping(chosen), 1]];
  const pairs = options.flatMap(([mapping, quality]) =>
    finders.flatMap((find) => {
      const found = mapping.channels.filter((channel) => find(channel).length > 0).map(({ name }) => name);
      const named = quality * coverage(mapping, new Set(found), guessing);
      if (named === 0) return [];
      const flaws = findFlaws(mapping, find);
      const sound = quality * coverage(mapping, new Set(found.filter((name) => !flaws.channels.has(name))), guessing);
      return { mapping, find, flaws, named, score: BY_NAME * named + (1 - BY_NAME) * sound };
    }),
  );
  if (pairs.length === 0) return undefined;

  const best = pairs.reduce((leader, pair) => (pair.score > leader.score ? pair : leader));
  const { mapping, find, flaws } = best;
  const passedOver = pairs
    .filter(({ named }) => named > best.named)
    .flatMap((pair) => pair.flaws.notes.map((note) => `${note} So the ${pair.mapping.name} rig is passed over.`));
  const locate = (name: string) => {
    const channel = mapping.channels.find((candidate) => candidate.name === name);
    // A corrective shape may live outside the mouth's own set, as a bare morph on a VRM does.
    return channel ? find(channel) : (finders.map((other) => other({ name })).find(({ length }) => length) ?? []);
  };
  const rig = compileRig(mapping, tuning, (name) => !flaws.unusable.has(name) && locate(name).length > 0);
  const missing = mapping.channels.map(({ name }) => name).filter((name) => !rig.channels.includes(name));
  return { rig, matches: rig.channels.map(locate), missing, notes: [...new Set([...flaws.notes, ...passedOver])] };
}

export function reportOn(mouth: Mouth<Part>, layers: readonly FaceLayer[], notes: readonly string[] = []): RigReport {
  const { rig, matches, missing } = mouth;
  return {
    rig: rig.name,
    visemes: rig.weights,
    bound: Object.fromEntries(rig.channels.map((name, index) => [name, matches[index].map(labelOf)])),
    missing,
    borrowed: rig.borrowed,
    layers,
    notes: [
      ...notes,
      ...mouth.notes,
      ...rig.unusedTuning.map((name) => `The tuning names "${name}", which this rig does not have.`),
    ],
  };
}

function sample(names: readonly string[]): string {
  const more = names.length - 12;
  return names.slice(0, 12).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** `noun` is what this kind of avatar calls its controls, and `usual` what a mouth on it usually has. */
export function noMouth(
  parts: readonly Part[],
  choice: RigChoice,
  noun: string,
  usual: string,
  cure = '',
): LipSyncError {
  const names = [...new Set(parts.flatMap((part) => part.names))].filter(Boolean);
  const chosen = choice.mapping ?? choice.rig;
  const wanted = chosen === undefined ? usual : sample(resolveMapping(chosen).channels.map((c) => c.name));
  const nameless = names.length > 0 && names.every((name) => /^(?:morphTarget)?\d+$/.test(name));
  let found = `Its ${noun} are: ${sample(names)}. If some of these move the mouth, pass a mapping that names them.`;
  if (names.length === 0) found = `It has no ${noun} at all. Export it again with them included.`;
  if (nameless) found = `Its ${noun} have no names. Export it again with names in the mesh's extras.targetNames.`;
  return new LipSyncError('no-mouth', `This avatar has no usable mouth. Missing: ${wanted}. ${found} ${cure}`.trim());
}
