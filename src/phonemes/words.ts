import { LipSyncError } from '../core/errors.js';
import type { TimedWord } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import { sortedByTime } from './times.js';

/** Chinese and Japanese have no spaces, so each of their letters starts a word. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

function checked(items: readonly TimedWord[], noun: string): TimedWord[] {
  return sortedByTime(items, noun, true).map(({ text, start, end }) => {
    if (typeof text === 'string') return { text, start, end };
    throw new LipSyncError('invalid-timing', `The ${noun} at ${start} s has no text. Pass { text, start, end }.`);
  });
}

/** The words of one line, looked up by time. A call that throws adds nothing. */
export class Captions {
  /** The latest time seen, in seconds. */
  end = 0;
  readonly words: TimedWord[] = [];
  /** The word that the next character continues. */
  #open: TimedWord | undefined;
  #cursor = 0;

  addWords(words: readonly TimedWord[]): void {
    for (const word of checked(words, 'word')) this.#insert(word);
  }

  addCharacters(characters: readonly TimedWord[]): void {
    for (const character of checked(characters, 'character')) {
      const open = this.#open;
      const { text, end } = character;
      this.end = Math.max(this.end, end);
      if (!text.trim()) {
        this.#open = undefined;
      } else if (open && !UNSPACED.test(text)) {
        this.#open = { text: open.text + text, start: open.start, end: Math.max(open.end, end) };
        this.words[this.words.lastIndexOf(open)] = this.#open;
      } else {
        this.#open = character;
        this.#insert(character);
      }
    }
  }

  /** The word being said at that time. Constant time while `seconds` creeps forward. */
  at(seconds: Seconds): TimedWord | undefined {
    const { words } = this;
    if (words.length === 0) return undefined;
    while (this.#cursor > 0 && words[this.#cursor].start > seconds) this.#cursor--;
    while (this.#cursor + 1 < words.length && words[this.#cursor + 1].start <= seconds) this.#cursor++;
    const word = words[this.#cursor];
    return word.start <= seconds && seconds < word.end ? word : undefined;
  }

  #insert(word: TimedWord): void {
    let index = this.words.length;
    while (index > 0 && this.words[index - 1].start > word.start) index--;
    this.words.splice(index, 0, word);
    this.end = Math.max(this.end, word.end);
  }
}
