// The one rule of every command: a file is replaced only if we wrote it and nobody has changed it, or on request.
import { createHash } from 'node:crypto';
import { LipSyncError, messageOf } from '../core/errors.js';
import { MAX_TEXT_BYTES } from '../io/text.js';
import { keepEdits } from '../tracks/edits.js';
import { readTrack } from '../tracks/read.js';
import type { Track } from '../tracks/track.js';
import { type FileContent, readInput, STANDARD_STREAM, statOf, writeOutput } from './files.js';
import { chunksOf } from './input-files.js';
import type { Seal } from './receipts.js';

const EDITS = /"edits"\s*:\s*\[[^\]]*\]/;

/** A place to write to, and what is known of the file that is there. */
export interface Target {
  readonly output: string;
  readonly earlier?: Seal | undefined;
  readonly overwrite?: boolean | undefined;
  /** Whether the new content takes over the hand edits of the old, which then do not count as a change. */
  readonly carriesEdits?: boolean | undefined;
}

export const hashOf = (data: string | Uint8Array): string => createHash('sha256').update(data).digest('base64url');

export async function hashFile(path: string | undefined): Promise<string> {
  if (path === undefined) return '';
  const hash = createHash('sha256');
  for await (const chunk of chunksOf(path)) hash.update(chunk);
  return hash.digest('base64url');
}

/** Empty where there is nothing to lose: no file, an empty one, a device or a pipe. */
export async function hashOutput(path: string): Promise<string> {
  const found = path === STANDARD_STREAM ? undefined : await statOf(path);
  return found?.isFile() && found.size > 0 ? hashFile(path) : '';
}

async function hashUnedited(path: string): Promise<string | undefined> {
  if (((await statOf(path))?.size ?? 0) > MAX_TEXT_BYTES) return undefined;
  const text = new TextDecoder().decode(await readInput(path, MAX_TEXT_BYTES));
  return hashOf(text.replaceAll('\r\n', '\n').replace(EDITS, '"edits": []'));
}

/** Whether the file there is as we wrote it, or there is none. */
export async function isUntouched({ output, earlier, carriesEdits }: Target): Promise<boolean> {
  const present = await hashOutput(output);
  if (!present || !earlier) return !present;
  if (!carriesEdits) return present === earlier.outputHash && earlier.uneditedHash === undefined;
  return (
    present === earlier.outputHash || (await hashUnedited(output)) === (earlier.uneditedHash ?? earlier.outputHash)
  );
}

export function keptMessage({ output, earlier }: Target): string {
  const why = earlier ? 'was changed since lipstream wrote it' : 'exists, and lipstream has no record of writing it';
  return `${output} ${why}, so it is kept. Choose another output, or pass --overwrite to replace it.`;
}

/** Throws if the file there must be kept. Long work asks first, and `writeTarget` asks again at the end. */
export async function checkTarget(target: Target): Promise<void> {
  if (!target.overwrite && !(await isUntouched(target))) throw new LipSyncError('invalid-file', keptMessage(target));
}

/** Writes under the rule. A file that already holds these very bytes loses nothing, whoever wrote it. */
export async function writeTarget(target: Target, content: FileContent): Promise<Seal> {
  let seal: Seal = { outputHash: '' };
  await writeOutput(target.output, content, async (temporary) => {
    const outputHash = await hashFile(temporary);
    const unedited = target.carriesEdits ? await hashUnedited(temporary) : undefined;
    seal = { outputHash, uneditedHash: unedited === outputHash ? undefined : unedited };
    if (!target.overwrite && outputHash !== (await hashOutput(target.output))) await checkTarget(target);
  });
  return seal;
}

/** The track with the hand edits of the one that it is about to replace. */
export async function withEarlierEdits(track: Track, { output, overwrite, carriesEdits }: Target): Promise<Track> {
  if (!carriesEdits || overwrite || !(await hashOutput(output))) return track;
  try {
    return keepEdits(track, readTrack(await readInput(output, MAX_TEXT_BYTES), { name: output, format: 'json' }));
  } catch (error) {
    const message = `${messageOf(error)} It may hold hand edits; pass --overwrite to replace it.`;
    throw new LipSyncError('invalid-file', message);
  }
}
