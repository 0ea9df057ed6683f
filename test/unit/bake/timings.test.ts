import fc from 'fast-check';
import { bake, readTimings } from 'lipstream/bake';
import { createPlayer } from 'lipstream/tracks';
import { describe, expect, it } from 'vitest';
import { LipSyncError } from '../../../src/core/errors.js';
import { AA, PP, SIL } from '../../../src/core/visemes.js';
import { PHONES, TIMING_FILES, textGrid } from './timing-files.js';

const files = Object.entries(TIMING_FILES);
const relabelled = (...labels) => textGrid({ phones: labels.map((label, i) => [label, PHONES[i][1]]) });

describe('timing files', () => {
  it.each(files)('bakes "a bomb" from %s alone', async (_, timings) => {
    const { track, warnings } = await bake({ timings });
    const player = createPlayer(track);
    expect(warnings).toEqual([]);
    expect(player.sample(0.25).visemes[PP]).toBeGreaterThan(0.85);
    expect(player.sample(0.4).visemes[AA]).toBeGreaterThan(0.5);
    expect(player.sample(0.54).visemes[PP]).toBeGreaterThan(0.85);
    expect(player.sample(track.duration - 0.001).visemes[SIL]).toBeGreaterThan(0.9);
  });

  it.each(files)('reads %s the same however it was saved', (_, text) => {
    const utf16 = Buffer.from(`\uFEFF${text}`, 'utf16le');
    const saved = [
      text.replaceAll('\n', '\r\n'),
      text.replaceAll('\n', '\r'),
      Buffer.from(`\uFEFF${text}`),
      utf16,
      Buffer.from(utf16).swap16(),
      `\n# exported 2 May\n${text.replaceAll('\n', '  \n\n')}`,
      text.trimEnd(),
      text.replace(/("time":|Offset": )(\d+)/g, '$1"$2"'),
    ];
    for (const data of saved) expect(readTimings(data)).toEqual(readTimings(text));
  });

  it("reads a TextGrid's short layout as its long one", () => {
    const short = textGrid().replace(/^ +(item|intervals) \[\d*\]:\n|^item.*\n|^(?!File|Object).*(= |\? )/gm, '');
    expect(short).not.toMatch(/xmin/);
    expect(readTimings(short)).toEqual(readTimings(textGrid()));
  });

  it('keeps quotes and numbers inside labels', () => {
    const { words } = readTimings(textGrid({ words: [['"No!"\n3 = [x]', 0.5]] }));
    expect(words).toEqual([{ text: '"No!" 3 = [x]', start: 0, end: 0.5 }]);
  });

  it.each([
    ['arpabet', ['ah', 'b', 'aa', 'm']],
    ['ipa', ['ə', 'b', 'ɑ', 'm']],
    ['ipa', ['k', 'a', 's', 'a']],
    ['sampa', ['@', 'b', 'A:', 'm']],
    ['oculus', ['aa', 'PP', 'aa', 'PP']],
  ])('tells %s from the labels %j', (alphabet, labels) => {
    expect(readTimings(relabelled(...labels)).alphabet).toBe(alphabet);
  });

  it('splits a cluster, and reports a symbol that it does not know', async () => {
    const timings = readTimings(relabelled('IH1', 'PT', 'AH0', 'XQ9'));
    expect(timings.phonemes.map(({ symbol }) => symbol)).toEqual(['IH1', 'P', 'T', 'AH0', 'XQ9']);
    expect((await bake({ timings })).warnings).toEqual([
      { code: 'unknown-phonemes', message: expect.stringContaining('"XQ9"') },
    ]);
  });

  it.each([
    [textGrid().replace('xmax = 0.6', 'xmax = 0.1'), /^x, line 25: time goes backwards/],
    [textGrid().replace('xmax = 0.6', 'xmax = 0.6.1'), /^x, line 25: "0.6.1" is not a number/],
    [textGrid().slice(0, 700), /^x, line \d+: .*cut off/],
    [textGrid().replace('size = 6', 'size = 5'), /^x, line \d+: there is more/],
    [textGrid({ 'Ann - phones': PHONES, 'Bo - phones': PHONES }), /several speakers/],
    [TIMING_FILES.Polly.replace('470', '100'), /^x, line 5: time goes backwards/],
    [TIMING_FILES.Polly.slice(0, -9), /^x, line 6: the JSON is broken or cut off/],
    [TIMING_FILES.Azure.replace('2000000', 'NaN'), /^x, line 8: /],
    ['['.repeat(1e5) + ']'.repeat(1e5), /^x/],
    [TIMING_FILES.Cartesia.replace('[0.32,0.47]', '[0.32]'), /^x, line 3: Cartesia/],
    [TIMING_FILES.pho.replace('b 120', 'b long'), /^x: Line 4/],
    ['{"error":"quota"}', /^x: it holds no timed phonemes/],
    ['', /^x: it holds no timed phonemes/],
  ])('names the file, line and cause of broken file %#', (text, message) => {
    expect(() => readTimings(text, 'x')).toThrow(message);
  });

  it('reads or refuses any damage with a typed error', () => {
    const piece = fc.constantFrom(
      '',
      '"',
      '\n',
      '-',
      '9',
      '1e999',
      '[',
      '{}',
      'null',
      ',',
      '!',
      '[[]]',
      '"a"',
      '99999999999',
    );
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), piece), { minLength: 1, maxLength: 3 });
    const property = fc.property(fc.constantFrom(...Object.values(TIMING_FILES)), edits, (file, changes) => {
      let text = file;
      for (const [at, cut, added] of changes)
        text = text.slice(0, at % file.length) + added + text.slice((at % file.length) + cut);
      let timings: ReturnType<typeof readTimings>;
      try {
        timings = readTimings(text);
      } catch (error) {
        return error instanceof LipSyncError;
      }
      const { phonemes = [], words = [], characters = [] } = timings;
      return [...phonemes, ...words, ...characters].every(({ start }) => start >= 0 && start < Infinity);
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});
