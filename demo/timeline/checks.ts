// Things that would otherwise go wrong without a word.

import type { Viseme } from 'lipstream';
import type { DecodedAudio } from 'lipstream/bake';
import type { Edit, Track, WriteOptions } from 'lipstream/tracks';
import { durationOf } from './scope/clip.js';
import { Waveform } from './waveform.js';

/** How far, in seconds, the length of a baked track may be off, and how far a cue file may run on. */
const [SLACK, CUE_SLACK] = [0.1, 1];
/** A share of the recording's peak that is more than the noise of a room. */
const AUDIBLE = 0.2;
/** No format's default frame or shortest cue is longer, in seconds. */
const LONGEST_DEFAULT = 0.09;

const stemOf = (path: string) => path.replace(/^.*[/\\]|\.[^.]*$/g, '').toLowerCase();

/** Why the track seems to have been made for another recording, if it does. */
export function doubtAbout(track: Track, name: string, audio: DecodedAudio): string | undefined {
  const duration = durationOf(audio);
  // A cue file may end with its last word, so only sound after its end counts against it.
  const fits = track.held
    ? track.duration < duration + CUE_SLACK && new Waveform(audio).peakIn(track.duration + SLACK, duration) < AUDIBLE
    : Math.abs(track.duration - duration) < SLACK;
  if (!fits) return `The track lasts ${track.duration.toFixed(2)} s, and “${name}” ${duration.toFixed(2)} s.`;
  if (track.audio && stemOf(track.audio) !== stemOf(name)) return `The track was made for “${track.audio}”.`;
  return undefined;
}

/** A shape that differs from the edit's in any rig, and that would not just join its neighbours. */
function contrastTo(edit: Edit, edits: readonly Edit[]): Viseme {
  const at = edits.indexOf(edit);
  const choices: Viseme[] = /^(sil|PP|FF)$/.test(edit.viseme) ? ['aa', 'U', 'I'] : ['PP', 'FF', 'sil'];
  return choices.find((viseme) => viseme !== edits[at - 1]?.viseme && viseme !== edits[at + 1]?.viseme) as Viseme;
}

/** The edits that leave no trace in a file: it would be the same if they showed quite another shape. */
export async function findLostEdits(
  track: Track,
  { fps, minHold }: WriteOptions,
  write: (track: Track) => Uint8Array,
): Promise<Edit[]> {
  const safeLength = Math.max(LONGEST_DEFAULT, (minHold ?? 0) + (fps ? 1 / fps : 0));
  const brief = track.edits.filter(({ start, end }) => end - start < safeLength);
  const lost: Edit[] = [];
  const bytes = brief.length > 0 ? write(track) : new Uint8Array();
  for (const edit of brief) {
    const other: Edit = { ...edit, viseme: contrastTo(edit, track.edits) };
    const changed = write({ ...track, edits: track.edits.map((one) => (one === edit ? other : one)) });
    if (changed.length === bytes.length && changed.every((byte, at) => byte === bytes[at])) lost.push(edit);
    await new Promise((resolve) => setTimeout(resolve));
  }
  return lost;
}
