import { fromColumns, hasKey, type MessageReader, type Timings } from './timings.js';

export interface ElevenLabsAlignments {
  readonly alignment?: object | null;
  readonly normalizedAlignment?: object | null;
  readonly normalized_alignment?: object | null;
}

/**
 * Reads the character times of a WebSocket or HTTP message. WebSocket times restart in each message,
 * so they count from `offset`: the end of the last character before it. HTTP times ignore `offset`.
 */
export function elevenLabsTimings(message: ElevenLabsAlignments, offset = 0): Timings {
  const found = message.normalizedAlignment ?? message.normalized_alignment ?? message.alignment;
  if (!found) return { characters: [] };
  const lists = found as Record<string, unknown>;
  const what = 'An ElevenLabs alignment';
  if ('chars' in lists) {
    const toSeconds = (start: number, length: number) => [offset + start / 1000, offset + (start + length) / 1000];
    const columns = [lists.chars, lists.charStartTimesMs, lists.charDurationsMs].map((list) => list ?? []);
    return { characters: fromColumns(what, [columns[0], columns[1], columns[2]], toSeconds) };
  }
  const starts = lists.character_start_times_seconds ?? lists.characterStartTimesSeconds;
  const ends = lists.character_end_times_seconds ?? lists.characterEndTimesSeconds;
  return { characters: fromColumns(what, [lists.characters, starts, ends]) };
}

export const elevenLabsMessages: MessageReader = (fields, offset) => {
  if (hasKey(fields, /^(normalized_?)?alignment$/i)) return elevenLabsTimings(fields, offset);
  const isBare = hasKey(fields, /^(chars|character_?start_?times_?seconds)$/i);
  return isBare ? elevenLabsTimings({ alignment: fields }, offset) : undefined;
};
