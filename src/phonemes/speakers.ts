import { fileError, quote } from '../core/errors.js';

/** The command puts its flag in place of these words. */
export const CHOOSE_SPEAKER = 'Choose a speaker';

/** The place of the wanted speaker among a file's. One who is alone need not be named. */
export function chooseSpeaker(speakers: readonly string[], wanted: string | undefined, name: string): number {
  const found = speakers.findIndex((speaker) => speaker.toLowerCase() === wanted?.toLowerCase());
  if (found >= 0 || speakers.length === 0 || (speakers.length === 1 && wanted === undefined)) return Math.max(0, found);
  const listed = speakers.slice(0, 12).map(quote).join(', ');
  const problem = wanted === undefined ? 'it has several speakers' : `it has no speaker ${quote(wanted)}, only`;
  throw fileError(name, undefined, `${problem}: ${listed}. ${CHOOSE_SPEAKER}, or save one speaker to each file.`);
}
