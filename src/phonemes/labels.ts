// Stretches of time with a label each, as aligners and singing synthesisers write them, in no stated alphabet.
import { fileError, quote } from '../core/errors.js';
import type { TimedWord } from '../core/pose.js';
import { contentLines, toNumber } from '../io/lines.js';
import { ALPHABETS } from './alphabets.js';
import { respellRomanised } from './romanised.js';
import type { Alphabet, TimedPhoneme } from './types.js';

const MAX_PHONE_LENGTH = 64;
const PAUSE = /^(|sil[be]?|sp|pau|<sil>|<eps>|<p:?>|<\/?s>|_+|#)$/i;
/** A singer's breath. */
const BREATH = /^(AP|br)$/;
/** Noise and unknown words, about which the file says nothing. */
const UNKNOWN = /^(spn|<unk>|<nib>|<usb>)$/i;
const LABEL_LINE = /^(\d[\d.,]*)\s+(\d[\d.,]*)\s+([^\s\d(;].*)$/;
/** HTK counts in units of 100 ns. */
const HTK_RATE = 1e7;
/** No phone is this short in HTK's unit, and no word this long in milliseconds. */
const LEAST_HTK_LENGTH = 40_000;

const isSilent = (label: string) => PAUSE.test(label) || UNKNOWN.test(label) || BREATH.test(label);
export const spokenOf = (labels: readonly TimedWord[]): TimedWord[] => labels.filter(({ text }) => !isSilent(text));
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

export function arePhones(labels: readonly TimedWord[]): boolean {
  const spoken = spokenOf(labels).map(({ text }) => text);
  const short = spoken.filter((text) => text.replace(/[\d\p{M}\p{Lm}]/gu, '').length <= 2);
  return short.length > 0.9 * spoken.length || respellRomanised(spoken, isSilent) !== undefined;
}

export function phonemesOf(labels: readonly TimedWord[]): { alphabet: Alphabet; phonemes: TimedPhoneme[] } {
  const written = labels.map(({ text }) => text.slice(0, MAX_PHONE_LENGTH));
  const respelt = respellRomanised(written, isSilent);
  const alphabet = respelt ? 'ipa' : guessAlphabet(written.filter((text) => !isSilent(text)));
  const phonemes = labels.flatMap(({ start, end }, i): TimedPhoneme[] => {
    const text = (respelt ?? written)[i];
    if (UNKNOWN.test(text)) return [];
    if (isSilent(text)) return [{ symbol: alphabet === 'sampa' ? '_' : 'sil', start, end }];
    return alphabet === 'arpabet' ? splitCluster({ text, start, end }) : [{ symbol: text, start, end }];
  });
  return { alphabet, phonemes };
}

/** Whether lines of a start, an end and a label count in HTK's unit or in seconds. Undefined for any other text. */
export function labelRateOf(text: string): number | undefined {
  const lengths: number[] = [];
  for (const line of contentLines(text)) {
    const [, start, end] = LABEL_LINE.exec(line.text.slice(0, 200)) ?? [];
    if (start === undefined || lengths.length === 20) break;
    if (/[.,]/.test(start + end)) return 1;
    lengths.push(Number(end) - Number(start));
  }
  return lengths.sort((a, b) => a - b)[lengths.length >> 1] >= LEAST_HTK_LENGTH ? HTK_RATE : undefined;
}

/** Reads HTK labels, full-context ones too, and the same layout in seconds, as Audacity and Julius write it. */
export function readLabels(text: string, name: string): TimedWord[] {
  const rate = labelRateOf(text) ?? HTK_RATE;
  const labels: TimedWord[] = [];
  for (const line of contentLines(text)) {
    const [, from, to, rest = ''] = LABEL_LINE.exec(line.text) ?? [];
    const [start, end] = [from, to].map((time) => toNumber(time) / rate);
    if (Number.isNaN(start + end)) {
      throw fileError(name, line.number, `expected a start, an end and a label, but found ${quote(line.text)}.`);
    }
    if (end < start || start < (labels.at(-1)?.start ?? 0)) {
      throw fileError(name, line.number, 'time goes backwards. Put the labels in order.');
    }
    // After its label, HTK may write a score. A full context is "before-phone+after".
    const label = rate === 1 ? rest : rest.split(/\s/)[0];
    labels.push({ text: /^[^-\s]+-([^+\s]+)\+/.exec(label)?.[1] ?? label, start, end });
  }
  return labels;
}
