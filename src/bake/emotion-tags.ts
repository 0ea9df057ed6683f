import type { TimedWord } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import { EMOTION_NAMES } from '../face/emotions.js';
import { type EmotionCue, toThousandth } from '../tracks/track.js';
import { splitWords } from './align/transcript.js';

const TAG = new RegExp(`\\[\\s*(${EMOTION_NAMES.join('|')})\\s*\\]`, 'i');
/** A face changes just before the words that it goes with. */
const LEAD = 0.2;

/** When each tag of a transcript, such as `[happy]`, takes effect. Undefined if it has none. */
export function emotionsOf(text: string, words: readonly TimedWord[], duration: Seconds): EmotionCue[] | undefined {
  const [opening, ...rest] = text.split(TAG);
  if (rest.length === 0) return undefined;
  const tags: { emotion: EmotionCue['emotion']; before: number }[] = [];
  let count = splitWords(opening).length;
  for (let i = 0; i < rest.length; i += 2) {
    tags.push({ emotion: rest[i].toLowerCase() as EmotionCue['emotion'], before: count });
    count += splitWords(rest[i + 1]).length;
  }
  return tags.map(({ emotion, before }) => {
    if (before === 0) return { start: 0, emotion };
    // Timings may count the words differently, and a transcript that did not fit has none.
    const share = before / count;
    const time = words[Math.round(share * words.length)]?.start ?? words.at(-1)?.end ?? share * duration;
    return { start: toThousandth(Math.max(0, time - LEAD)), emotion };
  });
}
