import { LipSyncError } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import type { Alphabet, TimedPhoneme } from '../types.js';

/** What one message or file of a speech service says about time, in seconds. `phonemes` come with an `alphabet`. */
export interface Timings {
  readonly alphabet?: Alphabet;
  readonly phonemes?: TimedPhoneme[];
  readonly words?: TimedWord[];
  readonly characters?: TimedWord[];
}

export function refuseTimings(what: string, rule: string): never {
  throw new LipSyncError('invalid-timing', `${what} must ${rule}. Pass the service's data unchanged.`);
}

/** Zips parallel lists of labels and two numbers each, from which `toSeconds` makes a start and an end. */
export function fromColumns(
  what: string,
  [labels, firsts, seconds]: [unknown, unknown, unknown],
  toSeconds = (start: number, end: number) => [start, end],
): TimedWord[] {
  const fits = (column: unknown): column is number[] =>
    Array.isArray(column) && column.length === (labels as unknown[]).length && column.every(Number.isFinite);
  if (!Array.isArray(labels) || !fits(firsts) || !fits(seconds)) {
    refuseTimings(what, 'be three lists of one length, two of them numbers');
  }
  return labels.map((label, i) => {
    const [start, end] = toSeconds(firsts[i], seconds[i]);
    return { text: String(label), start, end };
  });
}

export const asPhonemes = (items: TimedWord[]): TimedPhoneme[] =>
  items.map(({ text, start, end }) => ({ symbol: text, start, end }));

export type Fields = Record<string, unknown>;

/** Reads one saved message whose sound starts at `offset`, or gives undefined for a message of another service. */
export type MessageReader = (fields: Fields, offset: number) => Timings | undefined;

export const hasKey = (fields: Fields, pattern: RegExp): boolean =>
  Object.keys(fields).some((key) => pattern.test(key));
