import type { TimedWord } from '../../core/pose.js';
import { chooseSpeaker } from '../../phonemes/speakers.js';
import { type Fields, refuseTimings, type Timings } from '../../phonemes/vendors/timings.js';
import { shareWords, splitWords } from '../align/transcript.js';

/** For a last word whose end the recogniser did not hear. */
const LAST_WORD = 0.3;

const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(Object) : []);

/** The words, or failing those the phrases, as each of Whisper's relatives nests them. */
function piecesOf({ words, segments, chunks, transcription }: Fields): Fields[] {
  if (typeof listOf(words)[0]?.word === 'string') return listOf(words);
  return [
    ...listOf(segments).flatMap((segment): Fields[] =>
      listOf(segment.words).length > 0
        ? listOf(segment.words).map((word) => ({ speaker: segment.speaker, ...word }))
        : [segment],
    ),
    // Transformers.
    ...listOf(chunks).map((chunk) => ({
      ...chunk,
      start: Object(chunk.timestamp)[0],
      end: Object(chunk.timestamp)[1],
    })),
    // whisper.cpp.
    ...listOf(transcription).map((part) => ({
      ...part,
      start: Object(part.offsets).from / 1000,
      end: Object(part.offsets).to / 1000,
    })),
  ];
}

/** Word times from Whisper or a relative; undefined for other JSON. While another speaker talks, the mouth rests. */
export function readWhisper(fields: Fields, name: string, speaker: string | undefined): Timings | undefined {
  const pieces = piecesOf(fields).filter(({ word, text = word }) => typeof text === 'string');
  if (pieces.length === 0) return undefined;
  if (!pieces.some(({ start }) => Number.isFinite(start))) refuseTimings("A recogniser's words", 'have start times');
  const speakers = [...new Set(pieces.flatMap((piece) => (piece.speaker === undefined ? [] : String(piece.speaker))))];
  const chosen = speaker === undefined ? undefined : speakers[chooseSpeaker(speakers, speaker, name)];
  const [words, others]: TimedWord[][] = [[], []];
  let time = 0;
  pieces.forEach((piece, i) => {
    // WhisperX gives no times for a number, which then fills the gap that it stands in.
    const start = (piece.start ?? time) as number;
    time = (piece.end ?? pieces[i + 1]?.start ?? start + LAST_WORD) as number;
    const isOthers = chosen !== undefined && String(piece.speaker) !== chosen;
    const text = String(piece.word ?? piece.text);
    (isOthers ? others : words).push(...shareWords(splitWords(text), [{ start, end: Math.max(time, start + 0.001) }]));
  });
  if (others.length === 0) return { words };
  return { words, alphabet: 'oculus', phonemes: others.map(({ start, end }) => ({ symbol: 'sil', start, end })) };
}
