import { checkOneOf, checkRange } from '../core/checks.js';
import { VISEMES } from '../core/visemes.js';
import { checkTrack, type Edit, MAX_DURATION, type Span, type Track, toThousandth } from './track.js';

/** Lays `top` over `base`, cutting away what it covers. Each list is in order and free of overlaps. */
export function overlay<T extends Span>(base: readonly T[], top: readonly T[]): T[] {
  const result: T[] = [];
  let next = 0;
  for (const span of base) {
    let start = Math.max(span.start, result.at(-1)?.end ?? 0);
    for (; next < top.length && top[next].start < span.end; next++) {
      if (top[next].start > start) result.push({ ...span, start, end: top[next].start });
      result.push(top[next]);
      start = Math.max(start, top[next].end);
    }
    if (start < span.end) result.push({ ...span, start });
  }
  return result.concat(top.slice(next));
}

function checkSpan(span: Span): Span {
  const start = toThousandth(checkRange('start', span?.start, 0, MAX_DURATION));
  const end = typeof span.end === 'number' ? toThousandth(span.end) : span.end;
  return { start, end: checkRange('end', end, toThousandth(start + 0.001), MAX_DURATION) };
}

/** A copy of the track that shows `edit.viseme` for a stretch of time. Older edits give way to it. */
export function addEdit(track: Track, edit: Edit): Track {
  checkTrack(track);
  const added = { ...checkSpan(edit), viseme: checkOneOf('viseme', edit.viseme, VISEMES) };
  return { ...track, edits: overlay(track.edits, [added]) };
}

/** A copy of the track that is as baked again, within `span` or everywhere. */
export function removeEdits(track: Track, span?: Span): Track {
  checkTrack(track);
  if (!span) return { ...track, edits: [] };
  const hole: Edit = { ...checkSpan(span), viseme: 'sil' };
  return { ...track, edits: overlay(track.edits, [hole]).filter((edit) => edit !== hole) };
}

/** A copy of a fresh bake with the hand edits of an earlier one. Edits of its own stay on top. */
export function keepEdits(fresh: Track, earlier: Track): Track {
  checkTrack(fresh);
  checkTrack(earlier);
  return { ...fresh, edits: overlay(earlier.edits, fresh.edits) };
}
