import { LipSyncError } from '../core/errors.js';
import type { Seconds } from '../core/units.js';

interface Timed {
  readonly start: Seconds;
  readonly end?: Seconds | undefined;
}

/** A copy of `items` in order of time. Throws unless each has a start and, where `needsEnd`, an end. */
export function sortedByTime<T extends Timed>(items: readonly T[], noun: string, needsEnd: boolean): T[] {
  if (!Array.isArray(items)) throw new LipSyncError('invalid-timing', `Pass the ${noun}s as an array.`);
  items.forEach((item: T | undefined, index) => {
    const start = item?.start as number;
    const end = item?.end ?? (needsEnd ? Number.NaN : start);
    if (Number.isFinite(start) && Number.isFinite(end) && start >= 0 && end >= start) return;
    const message = `The ${noun} at index ${index} runs from ${start} to ${item?.end}. Give numbers of seconds, with 0 <= start <= end.`;
    throw new LipSyncError('invalid-timing', message);
  });
  return [...items].sort((a, b) => a.start - b.start);
}
