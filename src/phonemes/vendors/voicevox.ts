import type { TimedWord } from '../../core/pose.js';
import type { Seconds } from '../../core/units.js';
import { toNumber } from '../../io/lines.js';
import type { TimedPhoneme } from '../types.js';
import { type MessageReader, refuseTimings, type Timings } from './timings.js';

interface Mora {
  readonly text: string;
  readonly consonant?: string | null | undefined;
  readonly consonant_length?: number | null | undefined;
  readonly vowel: string;
  readonly vowel_length: number;
  readonly pitch: number;
}

/** What a VOICEVOX engine's `/audio_query` returns. */
export interface VoicevoxQuery {
  readonly accent_phrases: readonly {
    readonly moras: readonly Mora[];
    readonly pause_mora?: Mora | null | undefined;
    readonly is_interrogative?: boolean | undefined;
  }[];
  readonly speedScale?: number | undefined;
  readonly prePhonemeLength?: number | undefined;
  readonly postPhonemeLength?: number | undefined;
  readonly pauseLength?: number | null | undefined;
  readonly pauseLengthScale?: number | undefined;
}

/** The engine makes each sound a whole number of these frames, so plain sums of the lengths would drift. */
const FRAME_RATE = 24000 / 256;
/** It draws out the last vowel of a question by this many seconds. */
const QUESTION_RISE = 0.15;

/** Open JTalk's phonemes, where IPA spells them otherwise. The lips do not meet on f, and cl holds the next sound. */
const AS_IPA: Readonly<Record<string, string>> = {
  sh: 'ɕ',
  ch: 'ʨ',
  j: 'ʥ',
  ts: 'ʦ',
  y: 'j',
  r: 'ɾ',
  f: 'ɯ',
  u: 'ɯ',
  cl: 'ʔ',
};

function toIpa(symbol: string, next = ''): string {
  if (symbol === 'N') return /^[pbm](?!au)/.test(next) ? 'm' : 'ɴ';
  // A capital is a whispered vowel, and a second y or w only colours its consonant.
  const plain = symbol.toLowerCase().replace(/(?<=.)[yw]$/, '');
  return AS_IPA[plain] ?? plain;
}

function checked(value: unknown, name: string): number {
  if (toNumber(value) >= 0) return toNumber(value);
  return refuseTimings(`A VOICEVOX query's ${name}`, 'be a number, 0 or more');
}

/** Rounds a half to the even side, as the engine does. */
function toFrames(seconds: Seconds): number {
  const frames = seconds * FRAME_RATE;
  return frames % 1 === 0.5 ? 2 * Math.round(frames / 2) : Math.round(frames);
}

/** Reads a query whose sound starts at `offset`. Each accent phrase is a word, in kana. */
export function voicevoxTimings(query: VoicevoxQuery, offset = 0): Timings {
  const phrases = query?.accent_phrases;
  if (!Array.isArray(phrases) || !phrases.every((phrase) => Array.isArray(phrase?.moras))) {
    refuseTimings('A VOICEVOX query', 'have a list of accent_phrases, each with its moras');
  }
  const speed = checked(query.speedScale ?? 1, 'speedScale') || refuseTimings('speedScale', 'be above 0');
  const sounds: (TimedPhoneme & { symbol: string })[] = [];
  const words: TimedWord[] = [];
  let frames = 0;
  const now = () => offset + frames / FRAME_RATE;
  const add = (symbol: unknown, length: unknown, name: string) => {
    if (typeof symbol !== 'string') refuseTimings('Each VOICEVOX mora', 'name its sounds');
    const start = now();
    frames += toFrames(checked(length, name) / speed);
    sounds.push({ symbol, start, end: now() });
  };

  add('sil', query.prePhonemeLength ?? 0, 'prePhonemeLength');
  for (const { moras, pause_mora: pause, is_interrogative } of query.accent_phrases) {
    const start = now();
    for (const mora of moras) {
      if (mora?.consonant) add(mora.consonant, mora.consonant_length, 'consonant_length');
      add(mora?.vowel, mora?.vowel_length, 'vowel_length');
    }
    const last = moras.at(-1);
    if (is_interrogative && last && last.pitch > 0) add(last.vowel, QUESTION_RISE, 'question');
    if (last) words.push({ text: moras.map(({ text }) => text).join(''), start, end: now() });
    if (pause) add('pau', (query.pauseLength ?? pause.vowel_length) * (query.pauseLengthScale ?? 1), 'pause length');
  }
  add('sil', query.postPhonemeLength ?? 0, 'postPhonemeLength');

  // Some compatible engines leave every length at 0, and then the sound alone has to shape the mouth.
  if (query.accent_phrases.every(({ moras }) => moras.every((mora) => mora.vowel_length === 0))) return {};
  const phonemes = sounds.map((sound, i) => ({ ...sound, symbol: toIpa(sound.symbol, sounds[i + 1]?.symbol) }));
  return { alphabet: 'ipa', phonemes, words };
}

export const voicevoxMessages: MessageReader = (fields, offset) =>
  'accent_phrases' in fields ? voicevoxTimings(fields as unknown as VoicevoxQuery, offset) : undefined;
