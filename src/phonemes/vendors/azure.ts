import type { TimedWord } from '../../core/pose.js';
import type { TimedPhoneme } from '../types.js';
import { hasKey, type MessageReader, refuseTimings, type Timings } from './timings.js';

const TICKS_PER_SECOND = 1e7;

/** Reads a field as the JavaScript SDK, a JSON dump of it, and the Python and C# SDKs spell it. */
function field(event: object, name: string): unknown {
  const capital = name[0].toUpperCase() + name.slice(1);
  const snake = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const fields = (event ?? {}) as Record<string, unknown>;
  return fields[name] ?? fields[`priv${capital}`] ?? fields[snake] ?? fields[capital];
}

/** Reads viseme and word boundary events, in any mix. */
export function azureTimings(events: readonly object[]): Timings {
  const phonemes: TimedPhoneme[] = [];
  const words: TimedWord[] = [];
  events.forEach((event, index) => {
    const [offset, id, text, duration] = ['audioOffset', 'visemeId', 'text', 'duration'].map((name) =>
      field(event, name),
    );
    if (typeof offset !== 'number') refuseTimings(`Azure event ${index}`, 'have a numeric audioOffset');
    const start = offset / TICKS_PER_SECOND;
    if (typeof id === 'number') {
      phonemes.push({ symbol: id, start });
    } else if (typeof text !== 'string' || typeof duration !== 'number') {
      refuseTimings(`Azure event ${index}`, 'have a visemeId, or text and a duration');
    } else if (!/Sentence|Punctuation/.test(String(field(event, 'boundaryType')))) {
      words.push({ text, start, end: (offset + duration) / TICKS_PER_SECOND });
    }
  });
  return { alphabet: 'azure', phonemes, words };
}

export const azureMessages: MessageReader = (fields) =>
  hasKey(fields, /^(priv)?audio_?offset$/i) ? azureTimings([fields]) : undefined;
