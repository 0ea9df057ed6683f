import { fileError } from '../core/errors.js';
import { bytesOf } from '../io/bytes.js';
import { decodeProse } from '../io/prose.js';
import { checkEncoding } from '../io/text.js';

export const MAX_TRANSCRIPT_BYTES = 2 ** 22;
const CUE_TIMES = /\d[.,:]\d+\s*-->\s*\d/;

export interface TranscriptOptions {
  /** The name of the file, for messages. */
  name?: string | undefined;
  /** Such as `windows-1251` or `shift_jis`. Default: detected, which a line of a few letters can mislead. */
  encoding?: string | undefined;
}

/** The text of SubRip or WebVTT cues, without their numbers, times, headers and notes. */
function wordsOfSubtitles(text: string): string {
  const spoken: string[] = [];
  let inCue = false;
  const lines = text.split('\n').map((line) => line.trim());
  lines.forEach((line, i) => {
    if (CUE_TIMES.test(line)) inCue = true;
    else if (!line) inCue &&= CUE_TIMES.test(lines[i - 1]);
    else if (inCue && !(/^\d+$/.test(line) && CUE_TIMES.test(lines[i + 1] ?? ''))) spoken.push(line);
  });
  return spoken.join('\n');
}

/** What is said, from plain text, SubRip or WebVTT, in any usual encoding. */
export async function readTranscript(
  file: ArrayBuffer | ArrayBufferView,
  options: TranscriptOptions = {},
): Promise<string> {
  const { name = 'The transcript', encoding } = options;
  const bytes = bytesOf(file);
  if (bytes.length > MAX_TRANSCRIPT_BYTES) {
    throw fileError(name, undefined, 'it is over the limit of 4 MB. Keep only what is said.', 'limit-exceeded');
  }
  const text = await decodeProse(bytes, name, encoding === undefined ? undefined : checkEncoding(encoding));
  return (CUE_TIMES.test(text) ? wordsOfSubtitles(text) : text).trim();
}
