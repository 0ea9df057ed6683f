import { fileError, LipSyncError } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import { parseJson } from '../../io/json.js';
import { openJsonFile } from '../../io/json-file.js';
import { toNumber } from '../../io/lines.js';
import type { Alphabet, TimedPhoneme } from '../../phonemes/types.js';
import { MESSAGE_READERS } from '../../phonemes/vendors/index.js';
import { pollyTimings } from '../../phonemes/vendors/polly.js';
import type { Fields, Timings } from '../../phonemes/vendors/timings.js';
import { readWhisper } from './whisper.js';

interface Message {
  readonly fields: Fields;
  readonly line: number | undefined;
}

const TIME_FIELD = /time|^start$|^end$|duration|offset|samples|sample_rate|viseme_?id/i;
const COMMENT = /^[ \t]*(#|\/\/).*/gm;

/** Spreadsheets and some loggers save numbers as strings. */
function numbersAgain(key: string, value: unknown): unknown {
  if (!TIME_FIELD.test(key)) return value;
  const convert = (item: unknown) =>
    typeof item === 'string' && !Number.isNaN(toNumber(item)) ? toNumber(item) : item;
  return Array.isArray(value) ? value.map(convert) : convert(value);
}

const toMessages = (json: unknown, line?: number): Message[] =>
  [json].flat().map((value) => ({ fields: Object(value), line }));

/** One JSON document, or one on each line. */
function parseMessages(source: string, name: string): Message[] {
  const text = source.replace(COMMENT, '');
  if (!/^\{.*\}$/.test(text.trim().split('\n', 1)[0].trim()))
    return toMessages(openJsonFile(text, name, numbersAgain).value);
  return text.split('\n').flatMap((row, index) => {
    try {
      return row.trim() ? toMessages(parseJson(row, numbersAgain), index + 1) : [];
    } catch {
      throw fileError(name, index + 1, 'the JSON is broken or cut off. Save the messages again, unchanged.');
    }
  });
}

/** The timings of one message whose sound starts at `offset`; undefined for a message of another kind. */
function readMessage(fields: Fields, offset: number): Timings | undefined {
  for (const read of Object.values(MESSAGE_READERS)) {
    const timings = read(fields, offset);
    if (timings) return timings;
  }
  const isTimed = (list: unknown) => Array.isArray(list) && 'start' in Object(list[0]);
  const { alphabet, phonemes, words, characters } = fields;
  if (![phonemes, words, characters].some(isTimed)) return undefined;
  return { alphabet, phonemes, words, characters } as Timings;
}

function readPolly(messages: readonly Message[], name: string): Timings {
  const latest = new Map<unknown, number>();
  for (const { fields, line } of messages) {
    const { time, type, value } = fields;
    if (typeof time !== 'number' || time < 0 || typeof value !== 'string') {
      throw fileError(name, line, 'a Polly speech mark needs a time in milliseconds and a value.');
    }
    const previous = latest.get(type) ?? 0;
    if (time < previous) throw fileError(name, line, `time goes backwards, from ${previous} to ${time}.`);
    latest.set(type, time);
  }
  return pollyTimings(messages.map(({ fields }) => ({ ...fields, type: String(fields.type).toLowerCase() })) as never);
}

/** Reads a speech service's saved messages, telling the service by their fields. */
export function readMessages(text: string, name: string, speaker?: string): Timings {
  const messages = parseMessages(text, name);
  const recognised = messages.length === 1 && readWhisper(messages[0].fields, name, speaker);
  if (recognised) return recognised;
  if (messages.some(({ fields }) => 'time' in fields && /^(viseme|word|sentence)$/i.test(String(fields.type)))) {
    return readPolly(messages, name);
  }
  const phonemes: TimedPhoneme[] = [];
  const words: TimedWord[] = [];
  const characters: TimedWord[] = [];
  let alphabet: Alphabet | undefined;
  let offset = 0;
  const append = <T extends TimedPhoneme | TimedWord>(list: T[], items: T[] | undefined) => {
    for (const item of items ?? []) {
      const previous = list.at(-1)?.start ?? 0;
      if (item.start < previous) {
        throw new LipSyncError('invalid-timing', `time goes backwards, from ${previous} to ${item.start} s.`);
      }
      list.push(item);
      offset = Math.max(offset, item.end ?? item.start);
    }
  };
  for (const { fields, line } of messages) {
    try {
      const timings = readMessage(fields, offset);
      alphabet = timings?.alphabet ?? alphabet;
      append(phonemes, timings?.phonemes);
      append(words, timings?.words);
      append(characters, timings?.characters);
    } catch (error) {
      throw fileError(
        name,
        line,
        error instanceof LipSyncError ? error.message : 'this message is not as its service sends it.',
      );
    }
  }
  return { alphabet, phonemes, words, characters };
}
