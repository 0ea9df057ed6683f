import { fromColumns, hasKey, type MessageReader, type Timings } from './timings.js';

export interface ElevenLabsAlignments {
  readonly alignment?: object | null;
  readonly normalizedAlignment?: object | null;
  readonly normalized_alignment?: object | null;
}

const UNROMANISED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** The normalised alignment has the text as spoken, but turns Chinese and its neighbours into Latin letters. */
function pick({ alignment: plain, ...message }: ElevenLabsAlignments): object | null | undefined {
  const { chars, characters } = Object(plain);
  if (UNROMANISED.test(String(chars ?? characters))) return plain;
  return message.normalizedAlignment ?? message.normalized_alignment ?? plain;
}

/**
 * Reads the character times of a WebSocket or HTTP message. WebSocket times restart in each message,
 * so they count from `offset`: the end of the last character before it. HTTP times ignore `offset`.
 */
export function elevenLabsTimings(message: ElevenLabsAlignments, offset = 0): Timings {
  const found = pick(message);
  if (!found) return { characters: [] };
  const lists = found as Record<string, unknown>;
  const what = 'An ElevenLabs alignment';
  if ('chars' in lists) {
    const toSeconds = (start: number, length: number) => [offset + start / 1000, offset + (start + length) / 1000];
    const starts = lists.charStartTimesMs ?? lists.char_start_times_ms ?? [];
    const lengths = lists.charDurationsMs ?? lists.char_durations_ms ?? [];
    return { characters: fromColumns(what, [lists.chars ?? [], starts, lengths], toSeconds) };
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
