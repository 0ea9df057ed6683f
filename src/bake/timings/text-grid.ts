import { fileError, quote } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import { lineAt, toNumber } from '../../io/lines.js';
import { ALPHABETS } from '../../phonemes/alphabets.js';
import type { Alphabet, TimedPhoneme } from '../../phonemes/types.js';
import type { Timings } from '../../phonemes/vendors/timings.js';

/** Rounding in other tools' exports lets neighbours overlap by this much, in seconds. */
const ROUNDING = 0.001;
const MAX_PHONE_LENGTH = 64;
const PAUSE = /^(|sil|sp|pau|<sil>|<eps>|<p:?>|<\/?s>|_+|#)$/i;
/** Noise and unknown words, about which the file says nothing. */
const UNKNOWN = /^(spn|<unk>|<nib>|<usb>)$/i;
const PHONE_TIER = /phon|^mau|segment/i;
const WORD_TIER = /word|^ort|wort|\bmots?\b|palabra/i;

interface Tier {
  readonly name: string;
  readonly intervals: TimedWord[];
}

/** Both of Praat's text layouts are one series of numbers and quoted strings, with or without labels between them. */
class Values {
  readonly #next = /"|!.*|^[ \t]*(?:#|\/\/).*|\[[^\]\n]{0,20}\]|[^\s"=[!]+/gm;
  #at = 0;
  readonly #text: string;
  readonly #name: string;

  constructor(text: string, name: string) {
    this.#text = text;
    this.#name = name;
  }

  fail(cause: string): never {
    throw fileError(this.#name, lineAt(this.#text, this.#at), cause);
  }

  number(what: string): number {
    const value = this.read();
    return typeof value === 'number' ? value : this.#expected(what, value);
  }

  count(what: string): number {
    const value = this.number(what);
    return Number.isInteger(value) && value >= 0 ? value : this.#expected(what, value);
  }

  string(what: string): string {
    const value = this.read();
    return typeof value === 'string' ? value : this.#expected(what, value);
  }

  /** Undefined at the end of the text. */
  read(): string | number | undefined {
    for (let match = this.#next.exec(this.#text); match; match = this.#next.exec(this.#text)) {
      this.#at = match.index;
      if (match[0] === '"') return this.#readQuoted();
      if (!/^[-+.\d]/.test(match[0])) continue;
      const value = toNumber(match[0]);
      return Number.isNaN(value) ? this.fail(`${quote(match[0])} is not a number.`) : value;
    }
    this.#next.lastIndex = this.#text.length;
    return undefined;
  }

  #readQuoted(): string {
    let end = this.#text.indexOf('"', this.#at + 1);
    // A quote inside a label is doubled.
    while (end > 0 && this.#text[end + 1] === '"') end = this.#text.indexOf('"', end + 2);
    if (end < 0) this.fail('a label has no closing quote. The file may be cut off; save it again.');
    this.#next.lastIndex = end + 1;
    return this.#text.slice(this.#at + 1, end).replaceAll('""', '"');
  }

  #expected(what: string, found: unknown): never {
    if (found === undefined) this.fail(`the file is cut off before ${what}. Save it again.`);
    return this.fail(`expected ${what}, but found ${quote(found)}. Check the sizes stated above it.`);
  }
}

function readTier(values: Values): Tier {
  const kind = values.string('the class of a tier');
  const hasIntervals = /^IntervalTier$/i.test(kind);
  if (!hasIntervals && !/^TextTier$/i.test(kind)) values.fail(`${quote(kind)} is not IntervalTier or TextTier.`);
  const name = values.string('the name of a tier');
  values.number('the start of a tier');
  values.number('the end of a tier');
  const intervals: TimedWord[] = [];
  for (let left = values.count('the size of a tier'), previous = -Infinity; left > 0; left--) {
    const start = values.number('a time');
    if (hasIntervals && start < previous - ROUNDING) values.fail(`time goes backwards, from ${previous} to ${start}.`);
    previous = hasIntervals ? values.number('the end of an interval') : start;
    if (previous < start) values.fail(`time goes backwards, from ${start} to ${previous}.`);
    const text = values.string('a label').trim().replace(/\s+/g, ' ');
    if (hasIntervals && previous > 0) intervals.push({ text, start: Math.max(0, start), end: previous });
  }
  return { name, intervals };
}

const spoken = ({ intervals }: Tier) => intervals.filter(({ text }) => !PAUSE.test(text) && !UNKNOWN.test(text));
const isArpabet = (symbol: string) => ALPHABETS.arpabet(symbol, '', '') !== undefined;

function guessAlphabet(symbols: readonly string[]): Alphabet {
  const share = (test: (symbol: string) => boolean) => symbols.filter(test).length / symbols.length;
  if (share((symbol) => /^(viseme_|PP$|FF$|DD$|kk$|SS$|nn$|RR$)/.test(symbol)) > 0.1) return 'oculus';
  if (share((symbol) => /[^ -~]/.test(symbol)) > 0.02) return 'ipa';
  // Single consonants are spelt alike everywhere, so the vowels decide.
  const arpabetVowels = share((symbol) => /^[aeiou][a-z]/i.test(symbol) && isArpabet(symbol));
  if (arpabetVowels > 0.15 || share(isArpabet) === 1) return 'arpabet';
  return share((symbol) => /[A-Z@{}\d:?&]/.test(symbol)) > 0 ? 'sampa' : 'ipa';
}

/** People label a cluster that they cannot hear apart as one interval, such as "PT". */
function splitCluster({ text, start, end }: TimedWord): TimedPhoneme[] {
  const parts = text.toUpperCase().match(/[AEIOU][A-Z]\d?|[CDSTZH]H|JH|NG|\S/g) ?? [];
  if (isArpabet(text) || parts.length > 4 || !parts.every(isArpabet)) return [{ symbol: text, start, end }];
  const edge = (i: number) => start + ((end - start) * i) / parts.length;
  return parts.map((symbol, i) => ({ symbol, start: edge(i), end: edge(i + 1) }));
}

function looksLikePhones(tier: Tier): boolean {
  const labels = spoken(tier);
  const short = labels.filter(({ text }) => text.replace(/[\d\p{M}\p{Lm}]/gu, '').length <= 2);
  return !WORD_TIER.test(tier.name) && short.length > 0.9 * labels.length;
}

/** Reads a Praat TextGrid in its long or short text layout. `name` is for error messages. */
export function readTextGrid(text: string, name: string): Timings {
  const values = new Values(text, name);
  values.string('the file type');
  const kind = values.string('the object class');
  if (!/^TextGrid$/i.test(kind)) values.fail(`this Praat file holds ${quote(kind)}, not a TextGrid.`);
  values.number('the start time');
  values.number('the end time');
  const tiers: Tier[] = [];
  for (let left = values.count('the number of tiers'); left > 0; left--) tiers.push(readTier(values));
  if (values.read() !== undefined) values.fail('there is more here than the sizes above state. Correct them.');

  const labelled = tiers.filter((tier) => spoken(tier).length > 0);
  const phoneTiers = labelled.filter((tier) => PHONE_TIER.test(tier.name));
  const speakers = new Set(phoneTiers.map((tier) => / - /.test(tier.name) && tier.name.split(' - ')[0]));
  if (speakers.size > 1) {
    throw fileError(name, undefined, 'it has phone tiers for several speakers. Save one speaker to each file.');
  }
  const phones = phoneTiers[0] ?? labelled.find(looksLikePhones);
  const others = labelled.filter((tier) => tier !== phones);
  const wordTier = others.find((tier) => WORD_TIER.test(tier.name)) ?? (phones ? undefined : others[0]);
  const words = wordTier ? spoken(wordTier) : [];
  if (!phones) return { words };

  const intervals = phones.intervals.map((each) => ({ ...each, text: each.text.slice(0, MAX_PHONE_LENGTH) }));
  const alphabet = guessAlphabet(spoken({ ...phones, intervals }).map(({ text }) => text));
  const phonemes = intervals.flatMap((interval): TimedPhoneme[] => {
    const { text, start, end } = interval;
    if (UNKNOWN.test(text)) return [];
    if (PAUSE.test(text)) return [{ symbol: alphabet === 'sampa' ? '_' : 'sil', start, end }];
    return alphabet === 'arpabet' ? splitCluster(interval) : [{ symbol: text, start, end }];
  });
  return { alphabet, phonemes, words };
}
