import { bake, readTimings } from 'lipstream/bake';
import { expect, test } from 'vitest';
import { resolveTimings } from '../../../src/bake/line-timings.js';
import { VISEMES } from '../../../src/core/visemes.js';

function shapesOf(file, options?) {
  const { spans, warnings } = resolveTimings(readTimings(file, 'x', options));
  expect(warnings).toEqual([]);
  return spans.map(({ viseme }) => VISEMES[viseme]).join(' ');
}

const htk = (labels) => labels.map((label, i) => `${i * 1e6} ${(i + 1) * 1e6} ${label}`).join('\n');
const tier = (name, labels) =>
  `"IntervalTier" "${name}" 0 9 ${labels.length} ${labels.map((label, i) => `${i} ${i + 1} "${label}"`).join(' ')}`;
const grid = (...tiers) => `"ooTextFile" "TextGrid" 0 9 <exists> ${tiers.length} ${tiers.join('\n')}`;

test.each([
  ['pau sh i ch a j u y o N b e cl p U', 'sil CH I CH aa CH U I O PP PP E PP PP U'],
  ['sil zh ong1 x i4 q v4 y ao3 b u', 'sil CH U nn CH I CH U I aa U PP U'],
  ['ni3 hao3', 'nn I aa aa U'],
  ['j a S y: n', 'I aa CH U nn'],
  ['sh iy1 ch ao1', 'CH I CH O'],
])('the phones "%s" get their own sounds, in a TextGrid or as HTK labels', (phones, shapes) => {
  const labels = phones.split(' ');
  expect([shapesOf(grid(tier('phones', labels))), shapesOf(htk(labels))]).toEqual([shapes, shapes]);
});

test('full-context labels give their middle phone, and labels in seconds may be words', () => {
  const { phonemes } = readTimings(htk(['xx^xx-sil+m=a/A:xx+xx', 'xx^sil-m+a=sil/A:-1+1', 'sil^m-a+sil=xx/A:0+2']));
  expect(phonemes[1]).toEqual({ symbol: 'm', start: 0.1, end: 0.2 });
  expect(readTimings('0.5\t0.9\thello there').words).toEqual([{ text: 'hello there', start: 0.5, end: 0.9 }]);
  expect(() => readTimings(`${htk(['m', 'a'])}\n2000000`, 'x')).toThrow(/x, line 3: expected a start/);
});

test('a dialogue is read for one speaker', () => {
  const file = grid(
    tier('Ann - words', ['ma', '']),
    tier('Ann - phones', ['M', '']),
    tier('Bo - words', ['', 'fee']),
    tier('Bo - phones', ['', 'F']),
  );
  expect([shapesOf(file, { speaker: 'Bo' }), readTimings(file, 'x', { speaker: 'Bo' }).words[0].text]).toEqual([
    'sil FF',
    'fee',
  ]);
  expect(() => readTimings(file)).toThrow(/several speakers: "Ann", "Bo"/);
  expect(() => readTimings(file, 'x', { speaker: 'Cy' })).toThrow(/no speaker "Cy"/);
});

const WORDS = [
  { text: 'Big', start: 0.25, end: 0.5 },
  { text: 'map.', start: 0.5, end: 0.75 },
];
const spaced = WORDS.map(({ text, ...span }) => ({ word: ` ${text}`, ...span }));

test.each([
  ['Whisper', { segments: [{ text: 'x', start: 0, end: 9, words: spaced }] }],
  ["OpenAI's service", { words: spaced }],
  ['phrases alone', { segments: [{ text: ' Big map.', start: 0.25, end: 0.75 }] }],
  ['Transformers', { chunks: WORDS.map(({ text, start, end }) => ({ text, timestamp: [start, end] })) }],
  [
    'whisper.cpp',
    { transcription: WORDS.map(({ text, start, end }) => ({ text, offsets: { from: start * 1000, to: end * 1000 } })) },
  ],
])('word times from %s', (_, json) => {
  expect(readTimings(JSON.stringify(json)).words).toEqual(WORDS);
});

test("WhisperX's other speakers leave the mouth at rest, and its untimed numbers are kept", async () => {
  const segments = [
    { speaker: 'A', words: [spaced[0], { word: '7' }, { word: 'maps', start: 0.75, end: 1 }] },
    { speaker: 'B', words: [{ word: 'Why?', start: 2, end: 3 }] },
  ];
  const { track } = await bake({ timings: JSON.stringify({ segments }), speaker: 'A' });
  expect([track.words[1], track.words.length]).toEqual([{ text: '7', start: 0.5, end: 0.75 }, 3]);
  expect([Math.max(...track.curves.PP.values) > 0.9, track.speech.at(-1).end < 2]).toEqual([true, true]);
});
