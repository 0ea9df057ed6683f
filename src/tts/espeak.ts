import type { Line } from '../live/speak/line-types.js';
import { parsePho } from '../phonemes/pho.js';
import { pipeReply, type Reply } from './replies.js';
import type { Speaker } from './shared.js';

/** Plays MBROLA's WAV audio with the `.pho` text that it was made from. Bad text throws, and opens no line. */
export function speakEspeak(lips: Speaker, wav: Reply, pho: string): Line {
  const phonemes = parsePho(pho);
  const line = lips.speak({ encoding: 'wav' });
  return pipeReply('espeak-ng', line, wav, async function* (chunks) {
    // Added late, so that the caller can listen for a warning about unknown symbols.
    line.addPhonemes(phonemes, 'sampa');
    yield* chunks;
  });
}
