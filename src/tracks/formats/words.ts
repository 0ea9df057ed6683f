import { quote } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import type { Seconds } from '../../core/units.js';
import { VISEMES } from '../../core/visemes.js';
import { contentLines } from '../../io/lines.js';
import { arePhones, labelRateOf, phonemesOf, readLabels, spokenOf } from '../../phonemes/labels.js';
import { toVisemeSpans } from '../../phonemes/spans.js';
import { Fit, type ReadContext, type TrackFormat } from '../format.js';
import { shapesOf } from '../shapes.js';
import { emptyTrack, type Track } from '../track.js';
import { guessLineFormat } from './cue-lines.js';
import { addWord, atLine, type Place, readSpan, trackOfCues } from './reading.js';
import { escapeMarkup } from './rhubarb.js';

const milliseconds = (seconds: Seconds) => Math.round(seconds * 1000);

/** The words that can stand on a line of their own. */
export function printableWords({ words }: Track): TimedWord[] {
  return words
    .map((word) => ({ ...word, text: word.text.replace(/[\s\p{Cc}]+/gu, ' ').trim() }))
    .filter(({ text }) => text);
}

function writeWords(track: Track): string {
  return printableWords(track)
    .map(({ start, end, text }) => `${milliseconds(start)} ${milliseconds(end)} ${text}\n`)
    .join('');
}

function readWords(text: string, context: ReadContext): Track {
  const words: TimedWord[] = [];
  let duration = context.duration ?? 0;
  for (const line of contentLines(text)) {
    if (words.length === 0 && /^start\b/i.test(line.text)) continue;
    const place: Place = atLine(context.name, line.number);
    const [, start, end, word] =
      /^(\d+)\s+(\d+)\s+(\S.*)$/s.exec(line.text) ??
      place.fail(`expected a start and an end in whole milliseconds and then a word, but found ${quote(line.text)}.`);
    const span = readSpan(start, end, place, 1000);
    addWord(words, word, span, place);
    duration = Math.max(duration, span.end);
  }
  return { ...emptyTrack(duration), words };
}

/** HTK's labels have the layout of word times, in another unit, and are mostly phones. */
function trackOfLabels(text: string, context: ReadContext): Track {
  const place: Place = atLine(context.name, undefined);
  const labels = readLabels(text, context.name).map((label) => ({
    ...label,
    ...readSpan(label.start, label.end, place),
  }));
  const duration = context.duration ?? labels[labels.length - 1].end;
  if (!arePhones(labels)) return { ...emptyTrack(duration), words: spokenOf(labels) };
  const { phonemes, alphabet } = phonemesOf(labels);
  const { spans, unknown } = toVisemeSpans(phonemes, alphabet);
  if (unknown.length > 0) place.fail(`${quote(unknown[0])} is not a phone of ${alphabet}. Correct it.`);
  const cues = spans.map(({ viseme, start, end }) => ({
    ...readSpan(start, end, place),
    shape: VISEMES[viseme],
    place,
  }));
  return trackOfCues(cues, shapesOf('visemes'), duration);
}

function timestamp(time: Seconds): string {
  const hours = String(Math.floor(time / 3_600_000)).padStart(2, '0');
  return hours + new Date(time).toISOString().slice(13, 23);
}

function writeVtt(track: Track): string {
  const cues = printableWords(track).map(({ start, end, text }) => {
    const from = milliseconds(start);
    return `\n${timestamp(from)} --> ${timestamp(Math.max(milliseconds(end), from + 1))}\n${escapeMarkup(text)}\n`;
  });
  return `WEBVTT\n${cues.join('') || '\n'}`;
}

export const wordTimes: TrackFormat = {
  label: 'Word times in milliseconds',
  suffix: '.words',
  mimeType: 'text/plain',
  options: [],
  fit: ({ text }, named) =>
    named ? Fit.ownSuffix : guessLineFormat(text) === 'words' || labelRateOf(text) ? Fit.rows : Fit.none,
  read: ({ text, context }) =>
    labelRateOf(text) && !/\.words$/i.test(context.name) ? trackOfLabels(text, context) : readWords(text, context),
  write: writeWords,
};

export const vtt: TrackFormat = {
  label: 'WebVTT words',
  suffix: '.vtt',
  mimeType: 'text/vtt',
  options: [],
  write: writeVtt,
};
