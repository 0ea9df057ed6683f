import { fileError, LipSyncError } from '../../core/errors.js';
import { contentLines } from '../../io/lines.js';
import { decodeCueFile, type FileData } from '../../io/text.js';
import { arePhones, labelRateOf, phonemesOf, readLabels, spokenOf } from '../../phonemes/labels.js';
import { parsePho } from '../../phonemes/pho.js';
import { MESSAGE_READERS } from '../../phonemes/vendors/index.js';
import type { Timings } from '../../phonemes/vendors/timings.js';
import { resolveTimings } from '../line-timings.js';
import { readMessages } from './messages.js';
import { readTextGrid } from './text-grid.js';

const KINDS = `a TextGrid, HTK labels, a .pho file, Whisper's JSON, Polly's marks, or saved JSON messages of ${Object.keys(MESSAGE_READERS).join(', ')}`;

export interface TimingOptions {
  /** Whose lines to take from a dialogue. */
  speaker?: string | undefined;
}

/** What kind of timing file starts with this decoded text, if any. */
export function timingKindOf(text: string): 'TextGrid' | 'JSON' | 'pho' | 'labels' | undefined {
  const first: string = contentLines(text).next().value?.text ?? '';
  if (/^(File type\s*=\s*)?"ooTextFile/i.test(first)) return 'TextGrid';
  if (labelRateOf(text)) return 'labels';
  if (/^\S{1,8}\s+\d+(\.\d+)?(\s+[\d\s.,()]*)?(;.*)?$/.test(first.slice(0, 200))) return 'pho';
  return /^[[{]/.test(first) ? 'JSON' : undefined;
}

function parse(text: string, name: string, speaker: string | undefined): Timings {
  const kind = timingKindOf(text);
  if (kind === 'TextGrid') return readTextGrid(text, name, speaker);
  if (kind === 'JSON') return readMessages(text, name, speaker);
  if (kind === 'labels') {
    const labels = readLabels(text, name);
    return arePhones(labels) ? phonemesOf(labels) : { words: spokenOf(labels) };
  }
  if (kind === 'pho' || /\.pho$/i.test(name)) {
    return { alphabet: 'sampa', phonemes: parsePho(text.replace(/^[ \t]*(#|\/\/).*/gm, '')) };
  }
  return {};
}

/**
 * Reads timed phonemes and words from a Praat TextGrid, HTK labels, a `.pho` file, Whisper's JSON or a speech service's
 * saved messages, told apart by content. `name` is for error messages.
 */
export function readTimings(data: FileData, name = 'The timing file', options: TimingOptions = {}): Timings {
  const text = decodeCueFile(data, name);
  try {
    const timings = parse(text, name, options.speaker);
    if (![timings.phonemes, timings.words, timings.characters].some((list) => list?.length)) {
      throw fileError(name, undefined, `it holds no timed phonemes or words. Give ${KINDS}.`);
    }
    // Checks every time and the alphabet now, while the file's name is at hand.
    resolveTimings(timings);
    return timings;
  } catch (error) {
    if (!(error instanceof LipSyncError) || error.code === 'invalid-file') throw error;
    throw fileError(name, undefined, error.message);
  }
}
