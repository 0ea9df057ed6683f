// There is one table of phones, in src/phonemes. These tests say where others must differ from it, and nowhere else.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fromRoot } from '../../../scripts/entries.js';
import { VISEMES, visemeOfSound } from '../../../src/core/visemes.js';
import { PHONES } from '../../../src/offline/index.js';
import { ALPHABETS } from '../../../src/phonemes/alphabets.js';
import { symbolsOf } from '../../../src/rigs/files/openfacefx.js';

const shapeIn = (alphabet, symbol) => VISEMES[visemeOfSound(ALPHABETS[alphabet](symbol, '', '')[0])] ?? 'next';

function differences(theirs) {
  return PHONES.filter((phone) => theirs(phone) !== shapeIn('arpabet', phone)).map(
    (phone) => `${phone} is ${theirs(phone)}, not ${shapeIn('arpabet', phone)}`,
  );
}

test('IPA, which the Valve format reads too, agrees on every phone', () => {
  const ipa = 'sil ɑ æ ʌ ɔ aʊ aɪ b tʃ d ð ɛ ɝ eɪ f ɡ h ɪ i dʒ k l m n ŋ oʊ ɔɪ p ɹ s ʃ t θ ʊ u v w j z ʒ'.split(' ');
  expect(differences((phone) => shapeIn('ipa', ipa[PHONES.indexOf(phone)]))).toEqual([]);
});

test("an openfacefx mapping is read by that program's own grouping", () => {
  expect(differences((phone) => VISEMES.find((viseme) => symbolsOf(viseme).includes(phone)))).toEqual([
    'HH is kk, not next',
    'IH is I, not E',
    'L is nn, not DD',
    'NG is kk, not nn',
  ]);
});

test('training needs one target for a phone that glides or has no shape', () => {
  const rows = [...readFileSync(fromRoot('training/phones.py'), 'utf8').matchAll(/^ {4}"([A-Z ]+)": "(\w+)/gm)];
  const targetOf = (phone) => rows.find(([, phones]) => phones.split(' ').includes(phone))[2];
  expect(differences(targetOf)).toEqual(['AW is O, not aa', 'HH is kk, not next']);
});
