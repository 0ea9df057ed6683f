import { isWav } from '../../audio/riff.js';
import { fileError, optionError, quote } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import { VISEMES, type Viseme, visemeOfSound } from '../../core/visemes.js';
import { bytesOf } from '../../io/bytes.js';
import { toNumber } from '../../io/lines.js';
import { decodeCueFile } from '../../io/text.js';
import { ALPHABETS, AS_NEXT } from '../../phonemes/alphabets.js';
import { toCues } from '../cues.js';
import type { TrackFormat, ValveOptions } from '../format.js';
import { shapesOf } from '../shapes.js';
import { type Cue, MAX_DURATION, type Span, type Track } from '../track.js';
import { addWord, checkOrder, type Place, type RawCue, readSpan, trackOfCues } from './reading.js';
import { joinWav, splitWav, wavDuration } from './wav-chunks.js';
import { printableWords } from './words.js';

const CHUNK = 'VDAT';
/** Phonemes exist only inside a word, so this one carries those that belong to none. */
const NO_WORD = '[Textless]';
const MAX_WORD_BYTES = 255;
const MAX_TEXT_BYTES = 4095;
const MAX_CHUNK_BYTES = 16 * 1024 * 1024;
/** Phonemes are briefer than drawings, and the engine blends them. */
const HOLD = 0.04;

/** The phoneme that is written for each viseme: its IPA letter, whose code point the engine goes by, and its name. */
const PHONEMES = 'sil|m m|f f|θ th|d d|k c|ʃ sh|s s|n n|ɹ r|ɑ aa|ɛ eh|i iy|o ow|u uw'.split('|');

const byteLength = (text: string) => new TextEncoder().encode(text).length;

/** The engine splits on spaces, has no quoting, and reads into buffers of fixed size. */
function asToken(text: string): string {
  const token = text.replaceAll(' ', '_').replace(/^[{}]$/, '_');
  return token.slice(0, new TextEncoder().encodeInto(token, new Uint8Array(MAX_WORD_BYTES)).read);
}

function plainText(words: readonly TimedWord[]): string {
  let room = MAX_TEXT_BYTES;
  const fitting = words.filter(({ text }) => {
    room -= byteLength(text) + 1;
    return room >= 0;
  });
  return fitting.map(({ text }) => text).join(' ') || NO_WORD;
}

const timesOf = ({ start, end }: Span) => `${start.toFixed(3)} ${end.toFixed(3)}`;

function wordBlocks(words: readonly TimedWord[], cues: readonly Cue[]): string {
  let next = 0;
  let time = 0;
  const takeUntil = (limit: number) => {
    const taken: Cue[] = [];
    for (; next < cues.length && cues[next].start < limit; next++) {
      const piece = { ...cues[next], start: Math.max(cues[next].start, time), end: Math.min(cues[next].end, limit) };
      if (piece.end > piece.start && piece.shape !== 'sil') taken.push(piece);
      if (cues[next].end > limit) break;
    }
    time = Math.max(time, limit);
    return taken;
  };
  const block = (word: TimedWord, phonemes: Cue[]) => {
    const lines = phonemes.map((cue) => {
      const [letter, name] = PHONEMES[VISEMES.indexOf(cue.shape as Viseme)].split(' ');
      return `${letter.charCodeAt(0)} ${name} ${timesOf(cue)} 1\n`;
    });
    return `WORD ${word.text} ${timesOf(word)}\n{\n${lines.join('')}}\n`;
  };
  const wordless = (phonemes: Cue[]) => {
    const phrases: Cue[][] = [];
    for (const [i, cue] of phonemes.entries()) {
      if (phonemes[i - 1]?.end === cue.start) phrases[phrases.length - 1].push(cue);
      else phrases.push([cue]);
    }
    return phrases
      .map((phrase) => block({ text: NO_WORD, start: phrase[0].start, end: phrase[phrase.length - 1].end }, phrase))
      .join('');
  };
  const blocks = words.map((word) => wordless(takeUntil(word.start)) + block(word, takeUntil(word.end)));
  return blocks.join('') + wordless(takeUntil(Infinity));
}

function writeValve(track: Track, { wav, minHold }: ValveOptions): Uint8Array<ArrayBuffer> {
  if (!wav) throw optionError('The valve format goes inside the audio. Pass the WAV file as wav.');
  const { chunks, trailer } = splitWav(bytesOf(wav), track.audio ?? 'The audio');
  const words = printableWords(track).map((word) => ({ ...word, text: asToken(word.text) }));
  const blocks = wordBlocks(words, toCues(track, { minHold: minHold ?? (track.held ? 0 : HOLD) }));
  const text = `VERSION 1.0\nPLAINTEXT\n{\n${plainText(words)}\n}\nWORDS\n{\n${blocks}}\nEMPHASIS\n{\n}\nOPTIONS\n{\nvoice_duck 0\n}\n`;
  const phonemes = { id: CHUNK, body: new TextEncoder().encode(text) };
  return joinWav({ chunks: [...chunks.filter(({ id }) => id !== CHUNK), phonemes], trailer });
}

/** Works on bytes, because captions are skipped by their length and may hold anything. */
class Tokens implements Place {
  readonly #bytes: Uint8Array;
  readonly #name: string;
  #at = 0;
  #line = 1;

  constructor(bytes: Uint8Array, name: string) {
    this.#bytes = bytes;
    this.#name = name;
  }

  get done(): boolean {
    for (; this.#bytes[this.#at] <= 32; this.#at++) if (this.#bytes[this.#at] === 10) this.#line++;
    return this.#at >= this.#bytes.length;
  }

  next(): string {
    if (this.done) this.fail('the phonemes stop before their end. The file is cut off.');
    const from = this.#at;
    while (this.#bytes[this.#at] > 32) this.#at++;
    return decodeCueFile(this.#bytes.subarray(from, this.#at), this.#name);
  }

  expect(keyword: string, token = this.next()): void {
    if (token.toUpperCase() !== keyword) this.fail(`expected ${keyword}, but found ${quote(token)}.`);
  }

  /** The first token of each entry between a pair of braces. */
  *block(): Generator<string> {
    this.expect('{');
    for (let token = this.next(); token !== '}'; token = this.next()) yield token;
  }

  skipBytes(count: number): void {
    if (!(Number.isInteger(count) && count >= 0)) this.fail('expected the length of a caption.');
    this.#at += 1 + count;
  }

  fail(cause: string): never {
    throw fileError(this.#name, this.#line, cause);
  }
}

function skipCaptions(tokens: Tokens): void {
  for (const _language of tokens.block()) {
    for (const token of tokens.block()) {
      if (token.toUpperCase() !== 'PHRASE') continue;
      tokens.next();
      tokens.skipBytes(toNumber(tokens.next()));
    }
  }
}

function readWordBlocks(tokens: Tokens, words: TimedWord[], phonemes: (Span & { letter: string })[]): void {
  for (const keyword of tokens.block()) {
    tokens.expect('WORD', keyword);
    const text = tokens.next();
    const span = readSpan(tokens.next(), tokens.next(), tokens);
    if (text !== NO_WORD) addWord(words, text, span, tokens);
    for (const code of tokens.block()) {
      if (!/^\d+$/.test(code)) tokens.fail(`expected the code of a phoneme, but found ${quote(code)}.`);
      tokens.next();
      const { start, end } = readSpan(tokens.next(), tokens.next(), tokens);
      checkOrder(phonemes.at(-1)?.start ?? 0, start, tokens);
      if (Number.isNaN(toNumber(tokens.next()))) tokens.fail('the phoneme has no volume. Is the line cut off?');
      phonemes.push({ start, end, letter: String.fromCharCode(Math.min(Number(code), 0xffff)) });
    }
  }
}

function readValve(bytes: Uint8Array, name: string): Track {
  const wav = splitWav(bytes, name);
  const body = wav.chunks.find(({ id }) => id === CHUNK)?.body;
  if (!body) throw fileError(name, undefined, 'this WAV holds no Valve phonemes. To make a track from audio, bake it.');
  if (body.length > MAX_CHUNK_BYTES)
    throw fileError(name, undefined, 'its phonemes are over the limit of 16 MB.', 'limit-exceeded');
  const tokens = new Tokens(body, `${name} (${CHUNK} chunk)`);
  tokens.expect('VERSION');
  if (toNumber(tokens.next()) !== 1)
    throw fileError(name, undefined, 'its phonemes are not of version 1.0.', 'unsupported-version');

  const words: TimedWord[] = [];
  const phonemes: (Span & { letter: string })[] = [];
  while (!tokens.done) {
    const section = tokens.next().toUpperCase();
    if (section === 'WORDS') readWordBlocks(tokens, words, phonemes);
    else if (section === 'CLOSECAPTION') skipCaptions(tokens);
    else for (const _skipped of tokens.block());
  }

  const soundOf = (letter: string) => ALPHABETS.ipa(letter, '', '')?.[0] ?? 0;
  const raw = phonemes.map(({ start, end, letter }, i): RawCue => {
    const next = phonemes[i + 1];
    // H has no lip shape of its own. The engine lets phonemes overlap; a cue gives way to the next.
    const sound = soundOf(letter) === AS_NEXT ? soundOf(next?.letter ?? 'k') : soundOf(letter);
    const shape = sound === AS_NEXT ? 'kk' : (VISEMES[visemeOfSound(sound)] ?? 'sil');
    return { start, end: Math.min(end, next?.start ?? end), shape, place: tokens };
  });
  const duration = Math.min(MAX_DURATION, Math.max(wavDuration(wav) ?? 0, raw.at(-1)?.end ?? 0));
  return { ...trackOfCues(raw, shapesOf('visemes'), duration), words };
}

export const valve: TrackFormat = {
  label: 'WAV with Valve Source phonemes',
  suffix: '.wav',
  mimeType: 'audio/wav',
  options: ['wav', 'minHold'],
  holds: isWav,
  read: ({ bytes, context }) => readValve(bytes, context.name),
  write: writeValve,
};
