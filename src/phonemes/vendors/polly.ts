import type { TimedWord } from '../../core/pose.js';
import { refuseTimings, type Timings } from './timings.js';

export interface PollyMark {
  readonly time: number;
  readonly type: string;
  readonly value: string;
}

const TYPES = ['viseme', 'word', 'sentence', 'ssml'];
/** Polly marks these as words. */
const SSML_TAG = /^<\/?(speak|break|emphasis|lang|mark|p|phoneme|prosody|s|say-as|sub|w|amazon:[\w-]+)[\s/>]/;
/** How long the last word is shown after the last mark, since marks have no end. */
const LAST_MARK_MS = 300;

function parse(text: string): PollyMark[] {
  const trimmed = text.trim();
  const rows = trimmed.startsWith('[') ? [trimmed] : trimmed.split(/\r\n?|\n/);
  return rows.flatMap((row, index) => {
    try {
      return row.trim() ? JSON.parse(row) : [];
    } catch {
      return refuseTimings(`Line ${index + 1} of the Polly speech marks`, 'be a whole JSON object');
    }
  });
}

/** Reads speech marks: the service's one object a line, or an array of them. */
export function pollyTimings(source: string | readonly PollyMark[]): Timings {
  const marks = typeof source === 'string' ? parse(source) : [...source];
  marks.forEach((mark, index) => {
    if (Number.isFinite(mark?.time) && typeof mark.value === 'string' && TYPES.includes(mark.type)) return;
    refuseTimings(`Polly speech mark ${index + 1}`, `have a time in ms, a value and a type (${TYPES.join(', ')})`);
  });
  marks.sort((a, b) => a.time - b.time);

  // A word lasts until the next word or pause.
  const words: TimedWord[] = [];
  let endMs = (marks.at(-1)?.time ?? 0) + LAST_MARK_MS;
  let pauseMs = Infinity;
  for (const { time, type, value } of [...marks].reverse()) {
    if (type === 'viseme' && value === 'sil') pauseMs = time;
    if (type !== 'word') continue;
    if (!SSML_TAG.test(value))
      words.push({ text: value, start: time / 1000, end: Math.min(endMs, pauseMs > time ? pauseMs : endMs) / 1000 });
    endMs = time;
  }
  const visemes = marks.filter(({ type }) => type === 'viseme');
  return {
    alphabet: 'polly',
    phonemes: visemes.map(({ time, value }) => ({ symbol: value, start: time / 1000 })),
    words: words.reverse(),
  };
}
