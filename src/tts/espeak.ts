import type { Line } from '../live/speak/line-types.js';
import { parsePho } from '../phonemes/pho.js';
import { pipeReply, type Reply } from './replies.js';
import { openLine, type Speaker, type TimeoutOptions } from './shared.js';

/** Plays MBROLA's WAV audio with the `.pho` text that it was made from. Bad text throws, and opens no line. */
export function speakEspeak(lips: Speaker, wav: Reply, pho: string, options: TimeoutOptions = {}): Line {
  const phonemes = parsePho(pho);
  const line = openLine(lips, { encoding: 'wav' }, options);
  return pipeReply('espeak-ng', line, wav, async function* (chunks) {
    // Added late, so that the caller can listen for a warning about unknown symbols.
    line.addPhonemes(phonemes, 'sampa');
    yield* chunks;
  });
}
