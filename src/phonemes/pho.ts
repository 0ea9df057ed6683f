import { LipSyncError } from '../core/errors.js';
import type { TimedPhoneme } from './types.js';

/** Reads MBROLA's `.pho` text, as `espeak-ng --pho` prints it. The symbols are SAMPA. */
export function parsePho(text: string): TimedPhoneme[] {
  const phonemes: TimedPhoneme[] = [];
  let elapsedMs = 0;
  text.split(/\r\n?|\n/).forEach((row, index) => {
    const [symbol, duration = ''] = row.replace(/;.*/, '').trim().split(/\s+/);
    if (symbol === '' || symbol === '#') return;
    if (!/^\d+(\.\d+)?$/.test(duration)) {
      const message = `Line ${index + 1} of the .pho text, ${JSON.stringify(row.slice(0, 40))}, must be a phoneme and its milliseconds, such as "m 80".`;
      throw new LipSyncError('invalid-timing', message);
    }
    const start = elapsedMs / 1000;
    elapsedMs += Number(duration);
    phonemes.push({ symbol, start, end: elapsedMs / 1000 });
  });
  if (phonemes.length > 0) return phonemes;
  throw new LipSyncError(
    'invalid-timing',
    'The .pho text has no phonemes. espeak-ng prints them only for an MBROLA voice, such as -v mb-en1.',
  );
}
