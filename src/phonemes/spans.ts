import { checkOneOf } from '../core/checks.js';
import type { Seconds } from '../core/units.js';
import { SIL, VISEME_COUNT, visemeOfSound } from '../core/visemes.js';
import { ALPHABETS, AS_NEXT, AS_PREVIOUS } from './alphabets.js';
import { sortedByTime } from './times.js';
import type { Alphabet, TimedPhoneme, VisemeSpan } from './types.js';

/** The share of a diphthong that its first half takes. */
const NUCLEUS = 0.6;
/** A mark or an H borrows a shape only from a sound this close, in seconds. */
const REACH = 0.05;

/**
 * Turns phonemes into visemes, sorted and not overlapping. An unknown symbol leaves a gap and is listed once.
 * A last phoneme with no end lasts for ever.
 */
export function toVisemeSpans(
  phonemes: readonly TimedPhoneme[],
  alphabet: Alphabet,
): { spans: VisemeSpan[]; unknown: string[] } {
  const shapesOf = ALPHABETS[checkOneOf('alphabet', alphabet, Object.keys(ALPHABETS) as Alphabet[])];
  const sorted = sortedByTime(phonemes, 'phoneme', false);
  const spans: { viseme: number; start: Seconds; end: Seconds }[] = [];
  const unknown = new Set<string>();

  sorted.forEach(({ symbol, start, end: statedEnd }, i) => {
    const next = sorted[i + 1];
    const end = Math.min(statedEnd ?? Infinity, next?.start ?? Infinity);
    const shapes = shapesOf(`${symbol}`, `${sorted[i - 1]?.symbol ?? ''}`, `${next?.symbol ?? ''}`);
    if (!shapes) unknown.add(`${symbol}`);
    const edge = (part: number, parts: number) => {
      if (part === 0 || part === parts) return part ? end : start;
      return start + (end - start) * (parts === 2 ? NUCLEUS : part / parts);
    };
    shapes?.forEach((viseme, part) => {
      spans.push({ viseme, start: edge(part, shapes.length), end: edge(part + 1, shapes.length) });
    });
  });

  spans.forEach((span, i) => {
    const previous = spans[i - 1];
    if (span.viseme === AS_PREVIOUS && previous && span.start - previous.end < REACH) span.viseme = previous.viseme;
  });
  for (let i = spans.length - 2; i >= 0; i--) {
    const [span, next] = [spans[i], spans[i + 1]];
    if (span.viseme === AS_NEXT && next.viseme !== SIL && next.start - span.end < REACH) span.viseme = next.viseme;
  }
  const shown = spans
    .filter(({ viseme, start, end }) => viseme >= 0 && end > start)
    .map((span) =>
      span.viseme < VISEME_COUNT ? span : { ...span, viseme: visemeOfSound(span.viseme), finer: span.viseme },
    );
  return { spans: shown, unknown: [...unknown] };
}
