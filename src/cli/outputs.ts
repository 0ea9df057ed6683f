import { basename, dirname, join, resolve, sep } from 'node:path';
import { type LipSyncError, optionError } from '../core/errors.js';
import { FORMATS, type FormatName } from '../tracks/format-table.js';
import { identify, STANDARD_STREAM, statOf } from './files.js';

export const MAX_TRACK_BYTES = 2 ** 30;

/** Where a run writes: to one file, into a folder, or with neither, beside each input. */
export interface Destination {
  readonly file?: string | undefined;
  readonly folder?: string | undefined;
}

export interface PlannedOutput {
  /** The input as the user knows it. */
  readonly name: string;
  /** The files that it is made from, one of which it may replace on request. */
  readonly own: readonly string[];
  readonly output: string;
}

export interface OverwriteRules {
  /** Every file that the run reads. */
  readonly sources: readonly (string | undefined)[];
  readonly overwrite: boolean;
  /** Whether a file that is in the way, and that the run does not read, is refused before any work. */
  isPrecious(output: string): boolean | Promise<boolean>;
}

/** `stem` may hold folders, which are kept under an output folder. A stream has no `input` to be beside. */
export function outputPath(
  input: string | undefined,
  stem: string,
  format: FormatName,
  { file, folder }: Destination,
): string {
  const name = stem + FORMATS[format].suffix;
  if (folder !== undefined) return join(folder, name);
  return file ?? (input === undefined ? STANDARD_STREAM : join(dirname(input), basename(name)));
}

/** For each output, the reason why it must not be written, if there is one. */
export async function findConflicts(
  plans: readonly PlannedOutput[],
  rules: OverwriteRules,
): Promise<(LipSyncError | undefined)[]> {
  const read = new Set(await Promise.all(rules.sources.filter((path) => path !== undefined).map(identify)));
  const targets = await Promise.all(plans.map(({ output }) => identify(output)));
  // Folded as the file systems of Windows and macOS fold names, so that a project works on all three.
  const keysOf = (i: number) => [...new Set([resolve(plans[i].output).normalize('NFC').toLowerCase(), targets[i]])];
  const claims = new Map<string, PlannedOutput[]>();
  plans.forEach((plan, i) => {
    for (const key of keysOf(i)) claims.set(key, [...(claims.get(key)?.slice(0, 2) ?? []), plan]);
  });

  async function conflictOf(plan: PlannedOutput, i: number): Promise<string | undefined> {
    const { own, output } = plan;
    const rival = keysOf(i)
      .flatMap((key) => claims.get(key) ?? [])
      .find((other) => other !== plan);
    if (rival)
      return `${plan.name} and ${rival.name} would both write ${output}. Rename one, or use two output folders.`;
    if (output === STANDARD_STREAM) return undefined;
    if (!read.has(targets[i])) {
      const isInTheWay = !rules.overwrite && (await statOf(output))?.isFile() && (await rules.isPrecious(output));
      return isInTheWay ? `${output} exists. Pass --overwrite to replace it.` : undefined;
    }
    if (!rules.overwrite)
      return `Writing ${output} would replace an input. Choose another output, or pass --overwrite.`;
    return (await isInPlace(output, own)) ? undefined : `${output} is read by this run too. Choose another output.`;
  }

  const conflicts: (LipSyncError | undefined)[] = [];
  for (const [i, plan] of plans.entries()) {
    const message = await conflictOf(plan, i);
    conflicts.push(message === undefined ? undefined : optionError(message));
  }
  return conflicts;
}

/** An input that was rewritten in place is still its owner's, so it gets no receipt. */
export async function isInPlace(output: string, own: readonly string[]): Promise<boolean> {
  return (await Promise.all(own.map(identify))).includes(await identify(output));
}

/** What a line's animation is called: its path under the folder that was named, with no slash, which engines read as a path. */
export const clipName = (stem: string): string => stem.split(sep).join('_');

/** Refuses lines that would give one avatar two clips of a name. */
export function checkClipNames(lines: readonly { name: string; stem: string }[]): void {
  const owners = new Map<string, string>();
  for (const { name, stem } of lines) {
    const rival = owners.get(clipName(stem));
    if (rival) throw optionError(`${rival} and ${name} would both be the clip "${clipName(stem)}". Rename one.`);
    owners.set(clipName(stem), name);
  }
}
