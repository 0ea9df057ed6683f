import { fileError, quote } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import { lineAt, toNumber } from '../../io/lines.js';
import { arePhones, phonemesOf, spokenOf } from '../../phonemes/labels.js';
import { chooseSpeaker } from '../../phonemes/speakers.js';
import type { Timings } from '../../phonemes/vendors/timings.js';

/** Rounding in other tools' exports lets neighbours overlap by this much, in seconds. */
const ROUNDING = 0.001;
const PHONE_TIER = /phon|^mau|segment/i;
const WORD_TIER = /word|^ort|wort|\bmots?\b|palabra/i;
const OF_SPEECH = new RegExp(` - .*(${PHONE_TIER.source}|${WORD_TIER.source})`, 'i');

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

const spoken = ({ intervals }: Tier) => spokenOf(intervals);
/** Aligners call a dialogue's tiers "Ann - words" and "Ann - phones". */
const speakerOf = ({ name }: Tier) => /^(.+) - /.exec(name)?.[1];

/** Reads a Praat TextGrid in its long or short text layout. `name` is for error messages. */
export function readTextGrid(text: string, name: string, speaker?: string): Timings {
  const values = new Values(text, name);
  values.string('the file type');
  const kind = values.string('the object class');
  if (!/^TextGrid$/i.test(kind)) values.fail(`this Praat file holds ${quote(kind)}, not a TextGrid.`);
  values.number('the start time');
  values.number('the end time');
  const tiers: Tier[] = [];
  for (let left = values.count('the number of tiers'); left > 0; left--) tiers.push(readTier(values));
  if (values.read() !== undefined) values.fail('there is more here than the sizes above state. Correct them.');

  const filled = tiers.filter((tier) => spoken(tier).length > 0);
  const speakers = [...new Set(filled.flatMap((tier) => (OF_SPEECH.test(tier.name) && speakerOf(tier)) || []))];
  const chosen = speakers[chooseSpeaker(speakers, speaker, name)];
  const labelled = filled.filter((tier) => !speakers.includes(speakerOf(tier) ?? '') || speakerOf(tier) === chosen);
  const phones =
    labelled.find((tier) => PHONE_TIER.test(tier.name)) ??
    labelled.find((tier) => !WORD_TIER.test(tier.name) && arePhones(tier.intervals));
  const others = labelled.filter((tier) => tier !== phones);
  const wordTier = others.find((tier) => WORD_TIER.test(tier.name)) ?? (phones ? undefined : others[0]);
  const words = wordTier ? spoken(wordTier) : [];
  return phones ? { ...phonemesOf(phones.intervals), words } : { words };
}
