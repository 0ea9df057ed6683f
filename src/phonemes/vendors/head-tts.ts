import { asPhonemes, fromColumns, type MessageReader, type Timings } from './timings.js';

export interface HeadTtsTimes {
  readonly words?: string[];
  readonly wtimes?: number[];
  readonly wdurations?: number[];
  readonly visemes?: string[];
  readonly vtimes?: number[];
  readonly vdurations?: number[];
}

/** Reads the `data` of an audio message whose sound starts at `offset` seconds. */
export function headTtsTimings(data: HeadTtsTimes, offset = 0): Timings {
  const { words = [], wtimes = [], wdurations = [], visemes = [], vtimes = [], vdurations = [] } = data;
  // HeadTTS starts everything 10 ms early, which can be before the audio.
  const toSeconds = (start: number, length: number) =>
    [start, start + length].map((ms) => offset + Math.max(0, ms) / 1000);
  return {
    alphabet: 'oculus',
    phonemes: asPhonemes(fromColumns("HeadTTS's visemes", [visemes, vtimes, vdurations], toSeconds)),
    words: fromColumns("HeadTTS's words", [words, wtimes, wdurations], toSeconds)
      .map((word) => ({ ...word, text: word.text.trim() }))
      .filter(({ text }) => text),
  };
}

export const headTtsMessages: MessageReader = (fields, offset) => {
  const data = [fields, Object(fields.data)].find((each) => 'vtimes' in each || 'wtimes' in each);
  return data && headTtsTimings(data, offset);
};
