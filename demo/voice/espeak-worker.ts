import loadEspeak, { type Espeak, type EspeakEvent } from '@echogarden/espeak-ng-emscripten';
import { expose, transfer } from 'comlink';
import type { TimedPhoneme, TimedWord } from 'lipstream';
import dataUrl from '../generated/espeak-english.bin?url';
import { fetchPacked } from '../shared/packed.js';
import { type Anchor, timeWords } from './word-times.js';

export interface Sentence {
  readonly samples: Int16Array;
  readonly words: TimedWord[];
  readonly phonemes: TimedPhoneme[];
}

const WORDS_PER_MINUTE = 160;

async function load(): Promise<Espeak> {
  const data = await fetchPacked(dataUrl, 'its data');
  // It complains about each blanked language that a foreign letter makes it try.
  const { eSpeakNGWorker } = await loadEspeak({ getPreloadedPackage: () => data, printErr() {} });
  return new eSpeakNGWorker();
}

/** Each word's start in the text, and its time up to the end of its last sound. */
function anchorsOf(text: string, events: readonly EspeakEvent[]): Anchor[] {
  const codePoints = [...text];
  const anchors: { index: number; start: number; end: number }[] = [];
  let sounding = false;
  for (const { type, id, text_position, audio_position } of events) {
    const time = audio_position / 1000;
    if (sounding && anchors.length > 0) anchors[anchors.length - 1].end = time;
    sounding = type === 'phoneme' && id !== '';
    if (type === 'word') {
      anchors.push({ index: codePoints.slice(0, text_position - 1).join('').length, start: time, end: time });
    }
  }
  return anchors;
}

let loading: Promise<Espeak> | undefined;

async function synthesize(text: string, voice: string): Promise<Sentence> {
  loading ??= load();
  const espeak = await loading;
  espeak.set_voice(voice);
  espeak.rate = WORDS_PER_MINUTE;
  const chunks: Int16Array[] = [];
  const events: EspeakEvent[] = [];
  // The engine reads angle brackets as markup and double square ones as phonemes; here they are only text.
  espeak.synthesize(text.replace(/[<>[\]\p{Cc}]/gu, ' '), (chunk, chunkEvents) => {
    chunks.push(chunk);
    events.push(...chunkEvents);
    return false;
  });

  const samples = new Int16Array(await new Blob(chunks as Int16Array<ArrayBuffer>[]).arrayBuffer());
  const sounds = events.filter(({ type }) => type === 'phoneme');
  const phonemes = sounds.map(({ id = '', audio_position }, i) => ({
    symbol: /^\(.*\)$/.test(`${id}`) ? '' : id,
    start: audio_position / 1000,
    end: Math.max(audio_position, sounds[i + 1]?.audio_position ?? 0) / 1000,
  }));
  return transfer({ samples, phonemes, words: timeWords(text, anchorsOf(text, events)) }, [samples.buffer]);
}

export type Synthesize = typeof synthesize;

expose(synthesize);
