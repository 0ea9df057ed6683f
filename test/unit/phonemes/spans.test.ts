import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { VISEMES } from '../../../src/core/visemes.js';
import { toVisemeSpans } from '../../../src/phonemes/spans.js';

const inTurn = (symbols) => symbols.map((symbol, i) => ({ symbol, start: i, end: i + 1 }));

function shapes(symbols, alphabet) {
  const { spans, unknown } = toVisemeSpans(inTurn(Array.isArray(symbols) ? symbols : symbols.split(' ')), alphabet);
  expect(unknown).toEqual([]);
  return spans.map(({ viseme }) => VISEMES[viseme]).join(' ');
}

describe('alphabets', () => {
  it.each([
    ['arpabet', 'AH0 B AA1 M sil', 'aa PP aa PP sil'],
    ['arpabet', 'f ay1 v SP ch er2 jh_E', 'FF aa I FF sil CH RR CH'],
    ['arpabet', 'HH UW1 HH OW0 L NG', 'U U O O U DD nn'],
    ['ipa', 'ə b ˈɑː m', 'aa PP aa PP'],
    ['ipa', 't͡ʃ d͜ʒ tʃ ʤ t͡s', 'CH CH CH CH SS'],
    ['ipa', 'pʰ ɑ̃ n̩ ç é ɜ˞ ma˧˥ a:', 'PP aa nn I E RR PP aa aa'],
    ['ipa', 'aɪ aj aw ɔɪ əʊ', 'aa I aa I aa U O I O U'],
    ['ipa', [...'^bˈaɪ ɡəʊ.$'], 'sil PP aa aa I kk kk O U sil sil'],
    ['ipa', [...'tʃˈuːz'], 'CH CH U U U SS'],
    ['sampa', '_ D @ tS 3: dZ { p_h r= @` "aI @U N', 'sil TH aa CH RR CH aa PP RR RR aa I O U nn'],
    ['oculus', 'sil viseme_PP ih oh ou I E KK 10', 'sil PP I O U I E kk aa'],
    ['azure', [0, 21, 12, 7, 11, 9, 10, 18], 'sil PP U U aa I aa U O I FF'],
    ['polly', 'p t T s S e E o O @ sil', 'PP DD TH SS CH E E O O aa sil'],
  ])('reads %s: %s', (alphabet, symbols, expected) => {
    expect(shapes(symbols, alphabet)).toBe(expected);
  });

  it('knows all 39 CMU phones and all 22 Azure ids', () => {
    const cmu = 'AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y Z ZH';
    expect(new Set(shapes(cmu, 'arpabet').split(' '))).toEqual(new Set(VISEMES.slice(1)));
    expect(shapes([...Array(22).keys()], 'azure').split(' ')).toHaveLength(25);
  });
});

describe('spans', () => {
  it('ends a phoneme where the next starts, and leaves the last one open', () => {
    const phonemes = [
      { symbol: 'AY', start: 0.3 },
      { symbol: 'M', start: 0.1, end: 0.25 },
      { symbol: 'AA', start: 0.2 },
    ];
    expect(toVisemeSpans(phonemes, 'arpabet').spans).toEqual([
      { viseme: 1, start: 0.1, end: 0.2 },
      { viseme: 10, start: 0.2, end: 0.3 },
      { viseme: 10, start: 0.3, end: Infinity },
    ]);
  });

  it('lists an unknown symbol once and leaves its time empty', () => {
    const { spans, unknown } = toVisemeSpans(inTurn(['M', 'XX', 'HH', 'XX', 'AA', 'constructor']), 'arpabet');
    expect(unknown).toEqual(['XX', 'constructor']);
    expect(spans.map(({ start, end }) => [start, end])).toEqual([
      [0, 1],
      [4, 5],
    ]);
  });

  it.each([{ start: -1 }, { start: NaN }, { start: '1' }, { start: 2, end: 1 }, { start: 0, end: Infinity }, {}])(
    'refuses the times %o',
    (times) => {
      expect(() => toVisemeSpans([{ symbol: 'M', ...times }], 'arpabet')).toThrow(
        expect.objectContaining({ code: 'invalid-timing' }),
      );
    },
  );

  it('names the alphabets when given another', () => {
    expect(() => toVisemeSpans([], 'cmu')).toThrow(/arpabet, ipa, sampa/);
  });

  it('yields sorted spans of real visemes that never overlap, whatever comes in', () => {
    const symbol = fc.oneof(
      fc.string({ unit: 'grapheme', maxLength: 3 }),
      fc.constantFrom('aɪ', 'AY', 'h', 'ː', 9, 'p'),
    );
    const time = fc.double({ min: 0, max: 5, noNaN: true });
    const phoneme = fc
      .tuple(symbol, time, fc.option(time))
      .map(([symbol, start, length]) => ({ symbol, start, end: length === null ? undefined : start + length }));
    const alphabet = fc.constantFrom('arpabet', 'ipa', 'sampa', 'oculus', 'azure', 'polly');
    const property = fc.property(fc.array(phoneme), alphabet, (phonemes, alphabet) => {
      let previousEnd = 0;
      for (const { viseme, start, end } of toVisemeSpans(phonemes, alphabet).spans) {
        expect(VISEMES[viseme]).toBeDefined();
        expect(start).toBeGreaterThanOrEqual(previousEnd);
        expect(end).toBeGreaterThan(start);
        previousEnd = end;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
