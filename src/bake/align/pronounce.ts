import { notLoaded } from '../../core/errors.js';
import { NUMBER, readNumber } from './numbers.js';
import { soundOut } from './spelling.js';

/** The ways that something may be said, the likeliest first; each is a list of ARPAbet phones. */
export type Pronunciations = readonly (readonly string[])[];

const MAX_PRONUNCIATIONS = 12;
/** Nothing longer is said as one word, and the work on a word grows faster than its length. */
const MAX_LETTERS = 64;
const PARTS = new RegExp(`${NUMBER.source}|[a-z]+(?:'[a-z]+)*'?|[&%+=@°]`, 'g');
const ALSO_READ = new Map(
  Object.entries({
    '&': 'and',
    '%': 'percent',
    '+': 'plus',
    '=': 'equals',
    '@': 'at',
    '°': 'degrees',
    vs: 'versus',
    lt: 'lieutenant',
    sgt: 'sergeant',
    capt: 'captain',
    prof: 'professor',
    ft: 'feet',
    km: 'kilometers',
    kg: 'kilograms',
    ii: 'two',
    iii: 'three',
    iv: 'four',
  }),
);
const LETTERS: Readonly<Record<string, string>> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', ð: 'th', þ: 'th' };
const SUFFIXES = Object.entries({
  "'ll": 'AH L',
  "'ve": 'AH V',
  "'re": 'ER',
  ing: 'IH NG',
  "in'": 'IH N',
  ly: 'L IY',
  er: 'ER',
  est: 'AH S T',
  eth: 'AH TH',
  ness: 'N AH S',
  less: 'L AH S',
  ful: 'F AH L',
  ment: 'M AH N T',
  able: 'AH B AH L',
  ish: 'IH SH',
  ist: 'IH S T',
  y: 'IY',
});
const VOICELESS = /^(P|T|K|F|TH|S|SH|CH)$/;

function pluralEnding(last: string): string {
  if (/^(S|Z|SH|ZH|CH|JH)$/.test(last)) return 'IH Z';
  return VOICELESS.test(last) ? 'S' : 'Z';
}

function pastEnding(last: string): string {
  if (last === 'T' || last === 'D') return 'IH D';
  return VOICELESS.test(last) ? 'T' : 'D';
}

const ENDINGS: readonly (readonly [suffix: string, phones: string | ((last: string) => string)])[] = [
  ["'s", pluralEnding],
  ['s', pluralEnding],
  ['es', pluralEnding],
  ["'d", pastEnding],
  ['ed', pastEnding],
  ...SUFFIXES,
];

/** Each of `parts` in turn, in every combination up to the limit. */
function inSequence(parts: readonly Pronunciations[]): Pronunciations {
  return parts.reduce(
    (heads, tails) => heads.flatMap((head) => tails.map((tail) => [...head, ...tail])).slice(0, MAX_PRONUNCIATIONS),
    [[]],
  );
}

/** English pronunciations of any written word: from the dictionary, from its parts, or from its letters. */
export class Pronouncer {
  readonly #dictionary: Readonly<Record<string, string>>;

  constructor(dictionary: Readonly<Record<string, string>>) {
    this.#dictionary = dictionary;
  }

  /** Empty for a word with nothing to say, such as one in another script. */
  pronounce(written: string): Pronunciations {
    const plain = written
      .slice(0, MAX_LETTERS)
      .toLowerCase()
      .replace(/[’‘ʼ`´]/g, "'")
      .normalize('NFKD')
      .replace(/\p{M}|\u00ad/gu, '')
      .replace(/[ßæœøłðþ]/g, (letter) => LETTERS[letter]);
    const dotted = /^\W*((?:[a-z]\.){2,})\W*$/.exec(plain);
    if (dotted) return this.#spellOut(dotted[1]);
    const capitals = written === written.toUpperCase() || /[A-Z]{2}/.test(written);
    const parts = (plain.match(PARTS) ?? []).map((part) => this.#pronouncePart(part, capitals));
    const unique = new Map(inSequence(parts).map((phones) => [phones.join(), phones]));
    return [...unique.values()].filter((phones) => phones.length);
  }

  #pronouncePart(part: string, capitals: boolean): Pronunciations {
    const say = (words: string) => inSequence(words.split(' ').map((word) => this.#pronounceWord(word).slice(0, 1)));
    if (/\d/.test(part)) return readNumber(part).flatMap(say);
    const reading = ALSO_READ.get(part);
    if (reading) return [...say(reading), ...this.#lookUp(part)];
    const known = this.#lookUp(part);
    if (known.length) return known;
    const guessed = this.#pronounceWord(part);
    const mayBeInitials = part.length < 6 && (capitals || !/[aeiouy]/.test(part));
    return mayBeInitials ? [...guessed, ...this.#spellOut(part)] : guessed;
  }

  #pronounceWord(word: string): Pronunciations {
    const bare = word.replace(/'$/, '');
    const attempts = [
      () => this.#lookUp(word),
      () => this.#lookUp(bare),
      () => this.#fromStem(word),
      // Drawn out, as in "nooo", or in British spelling.
      () => this.#lookUp(bare.replace(/(.)\1{2,}/g, '$1')),
      () => this.#lookUp(bare.replace(/(.)\1{2,}/g, '$1$1')),
      () => this.#lookUp(bare.replace(/(?<=..)our/, 'or').replace(/is(?=e|ing|ation)/, 'iz')),
    ];
    for (const attempt of attempts) {
      const found = attempt();
      if (found.length) return found;
    }
    const letters = word.replaceAll("'", '');
    return [...this.#asCompound(letters), soundOut(letters)];
  }

  #lookUp(word: string): string[][] {
    const found: string[][] = [];
    for (let key = word; Object.hasOwn(this.#dictionary, key); key = `${word}(${found.length + 1})`) {
      found.push(this.#dictionary[key].replace(/\d| #.*/g, '').split(' '));
    }
    return found;
  }

  #fromStem(word: string): Pronunciations {
    for (const [suffix, ending] of ENDINGS) {
      if (!word.endsWith(suffix) || word.length < suffix.length + 3) continue;
      const stem = word.slice(0, -suffix.length);
      const spellings = [stem, `${stem}e`, stem.replace(/i$/, 'y'), stem.replace(/(.)\1$/, '$1')];
      const found = spellings.map((spelling) => this.#lookUp(spelling)).find((ways) => ways.length);
      const endingOf = (last: string) => (typeof ending === 'string' ? ending : ending(last)).split(' ');
      if (found) return found.map((phones) => [...phones, ...endingOf(phones[phones.length - 1])]);
    }
    return [];
  }

  #asCompound(word: string): Pronunciations {
    for (let cut = word.length - 3; cut >= 2; cut--) {
      const halves = [this.#lookUp(word.slice(0, cut)), this.#lookUp(word.slice(cut))];
      if (halves.every((ways) => ways.length)) return inSequence(halves.map((ways) => ways.slice(0, 1)));
    }
    return [];
  }

  #spellOut(word: string): Pronunciations {
    return inSequence((word.match(/[a-z]/g) ?? []).map((letter) => this.#lookUp(`${letter}.`).slice(0, 1)));
  }
}

/** The dictionary is 4.7 MB of script, so it loads only when there is a transcript to align. */
export async function loadPronouncer(): Promise<Pronouncer> {
  try {
    return new Pronouncer((await import('cmu-pronouncing-dictionary')).dictionary);
  } catch (cause) {
    throw notLoaded('pronouncing dictionary', cause, ', or bake without text');
  }
}
