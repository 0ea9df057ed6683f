import { quote } from '../core/errors.js';
import type { TimedWord } from '../core/pose.js';
import { toVisemeSpans } from '../phonemes/spans.js';
import { sortedByTime } from '../phonemes/times.js';
import type { Alphabet, TimedPhoneme, VisemeSpan } from '../phonemes/types.js';
import type { Timings } from '../phonemes/vendors/timings.js';
import { Captions } from '../phonemes/words.js';
import { loadPronouncer } from './align/pronounce.js';
import { shareWords, splitWords } from './align/transcript.js';
import type { BakeWarning } from './types.js';

/** What is known of a line before it is rendered. */
export interface LineTimings {
  readonly spans: readonly VisemeSpan[];
  readonly words: readonly TimedWord[];
  readonly warnings: readonly BakeWarning[];
}

export const NO_TIMINGS: LineTimings = { spans: [], words: [], warnings: [] };

function wordsOf({ words = [], characters = [] }: Timings): TimedWord[] {
  const asText = (items: TimedWord[], noun: string) =>
    sortedByTime(items, noun, true).map((item) => ({ ...item, text: String(item.text) }));
  const captions = new Captions();
  captions.addWords(asText(words, 'word'));
  if (captions.words.length === 0) captions.addCharacters(asText(characters, 'character'));
  return captions.words.map((word, i, all) => ({ ...word, end: Math.min(word.end, all[i + 1]?.start ?? Infinity) }));
}

export function resolveTimings(timings: Timings): LineTimings {
  const words = wordsOf(timings);
  if (!timings.phonemes?.length) return { ...NO_TIMINGS, words };
  const { spans, unknown } = toVisemeSpans(timings.phonemes, timings.alphabet as Alphabet);
  const listed = unknown.slice(0, 10).map(quote).join(', ') + (unknown.length > 10 ? ' and more' : '');
  const message = `Not ${timings.alphabet} symbols, so left out: ${listed}. Correct them in the timings.`;
  return { spans, words, warnings: unknown.length ? [{ code: 'unknown-phonemes', message }] : [] };
}

/** With word times and no sound, each word's phones share its time, a vowel taking twice a consonant's. */
export async function spansOfWords(words: readonly TimedWord[]): Promise<VisemeSpan[]> {
  const pronouncer = await loadPronouncer();
  const weightOf = (phone: string) => (/^[AEIOU]/.test(phone) ? 2 : 1);
  const phonemes: TimedPhoneme[] = [];
  for (const { text, start, end } of words.flatMap((phrase) => shareWords(splitWords(phrase.text), [phrase]))) {
    const phones = pronouncer.pronounce(text)[0] ?? [];
    const unit = (end - start) / phones.reduce((sum, phone) => sum + weightOf(phone), 0);
    let time = start;
    for (const symbol of phones) {
      phonemes.push({ symbol, start: time, end: time + unit * weightOf(symbol) });
      time += unit * weightOf(symbol);
    }
  }
  return toVisemeSpans(phonemes, 'arpabet').spans;
}
