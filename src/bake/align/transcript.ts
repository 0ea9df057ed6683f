import { LipSyncError } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import type { Span } from '../../tracks/track.js';

export const MAX_TRANSCRIPT_LENGTH = 2 ** 21;

/** Stage directions and markup, which nobody says. */
const UNSPOKEN = /\[[^[\]\n]{0,200}\]|<\/?[a-z][^<>\n]{0,200}>|\{[^{}\n]{0,200}\}|^[ \t]*(#(?!\d)|\/\/).*/gim;
const SPOKEN = /[\p{L}\p{N}&%+=@°]/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** The segmenter takes time in the square of its input on some runtimes. */
const SEGMENTER_INPUT = /.{1,500}/gsu;

function splitUnspaced(token: string): string[] {
  if (!UNSPACED.test(token)) return [token];
  if (!Intl.Segmenter) return [...token];
  const segmenter = new Intl.Segmenter('und', { granularity: 'word' });
  const pieces = token.match(SEGMENTER_INPUT) ?? [];
  return pieces.flatMap((piece) => Array.from(segmenter.segment(piece), ({ segment }) => segment));
}

/** The words of a transcript as written, each with its punctuation. */
export function splitWords(text: string): string[] {
  if (text.length > MAX_TRANSCRIPT_LENGTH) {
    const message = `The transcript is over the limit of ${MAX_TRANSCRIPT_LENGTH} characters. Split it with its audio.`;
    throw new LipSyncError('limit-exceeded', message);
  }
  const spoken = text.normalize('NFC').replace(UNSPOKEN, (mark) => (/^<\/?[biu]>$/i.test(mark) ? '' : ' '));
  const words: string[] = [];
  let opening = '';
  for (const token of spoken.split(/\s+|(?<=[—–…]|--|\.\.\.)(?=[\p{L}\p{N}])/u).flatMap(splitUnspaced)) {
    if (SPOKEN.test(token)) {
      words.push(opening + token);
      opening = '';
    } else if (!words.length || /^[\p{Ps}\p{Pi}¿¡]/u.test(token)) opening += token;
    else words[words.length - 1] += token;
  }
  return words;
}

/** Whether most letters are Latin ones, which the English dictionary can at least sound out. */
export function isLatin(words: readonly string[]): boolean {
  const foreign = words.filter((word) => /\p{L}/u.test(word) && !/\p{sc=Latin}/u.test(word));
  return foreign.length * 2 < words.length;
}

/** A Chinese character or a kana is a syllable, where a Latin letter is about a third of one. */
function lengthOf(word: string): number {
  const count = (pattern: RegExp) => word.match(pattern)?.length ?? 0;
  return Math.max(1, count(/\p{L}/gu) + 4 * count(/\p{N}/gu) + 2 * count(/[\p{sc=Han}\p{sc=Hangul}\u3040-\u30ff]/gu));
}

/** For a language with no aligner: shares the words out over the speech by their length. No word spans a pause. */
export function shareWords(words: readonly string[], speech: readonly Span[]): TimedWord[] {
  const lengths = words.map(lengthOf);
  const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
  const secondsPerUnit = sum(speech.map(({ start, end }) => end - start)) / sum(lengths);
  const timed: TimedWord[] = [];
  let spoken = 0;
  let shared = 0;
  speech.forEach(({ start, end }, index) => {
    spoken += end - start;
    const first = timed.length;
    let next = first;
    // A word goes to the stretch that holds its middle.
    const belongs = () => index === speech.length - 1 || (shared + lengths[next] / 2) * secondsPerUnit <= spoken;
    while (next < words.length && belongs()) shared += lengths[next++];
    const scale = (end - start) / sum(lengths.slice(first, next));
    for (let i = first, time = start; i < next; time += lengths[i++] * scale) {
      timed.push({ text: words[i], start: time, end: time + lengths[i] * scale });
    }
  });
  return timed;
}
