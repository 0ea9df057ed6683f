import { describe, expect, it } from 'vitest';
import { parsePho } from '../../../src/phonemes/pho.js';
import { azureTimings } from '../../../src/phonemes/vendors/azure.js';
import { cartesiaTimings } from '../../../src/phonemes/vendors/cartesia.js';
import { elevenLabsTimings } from '../../../src/phonemes/vendors/eleven-labs.js';
import { headTtsTimings } from '../../../src/phonemes/vendors/head-tts.js';
import { piperTimings } from '../../../src/phonemes/vendors/piper.js';
import { pollyTimings } from '../../../src/phonemes/vendors/polly.js';

const vendors = { azureTimings, cartesiaTimings, elevenLabsTimings, headTtsTimings, piperTimings, pollyTimings };

describe('.pho text', () => {
  it('sums durations, past comments, pitch points, flushes, a BOM and CRLF', () => {
    expect(parsePho('\ufeff; hello\r\n_ 100\r\n\r\nm\t50 0 94 100 90\r\n#\r\n@U 250 ; long\r\n')).toEqual([
      { symbol: '_', start: 0, end: 0.1 },
      { symbol: 'm', start: 0.1, end: 0.15 },
      { symbol: '@U', start: 0.15, end: 0.4 },
    ]);
  });

  it('names a bad line, and MBROLA when there is nothing', () => {
    expect(() => parsePho('_ 10\nm -5')).toThrow(/Line 2/);
    expect(() => parsePho('\n')).toThrow(/MBROLA/);
  });
});

it('reads Azure events in every SDK’s spelling, and keeps only words among the boundaries', () => {
  const { phonemes, words } = vendors.azureTimings([
    { visemeId: 0, audioOffset: 0 },
    { privVisemeId: 21, privAudioOffset: 500_000 },
    { viseme_id: 2, audio_offset: 1_000_000 },
    { text: 'Ma.', audioOffset: 500_000, duration: 3_000_000, boundaryType: 'SentenceBoundary' },
    { Text: 'Ma', AudioOffset: 500_000, Duration: 2_000_000 },
  ]);
  expect(phonemes.map(({ symbol, start }) => `${symbol}@${start}`)).toEqual(['0@0', '21@0.05', '2@0.1']);
  expect(words).toEqual([{ text: 'Ma', start: 0.05, end: 0.25 }]);
});

it('ends a Polly word at the next word or pause, from lines or an array', () => {
  const marks = [
    [0, 'sentence', 'A b. C'],
    [0, 'word', 'A'],
    [0, 'viseme', 'sil'],
    [100, 'word', 'b'],
    [100, 'viseme', 'p'],
    [300, 'viseme', 'sil'],
    [700, 'word', 'C'],
  ].map(([time, type, value]) => ({ time, type, value }));
  const timings = vendors.pollyTimings(`${marks.map((mark) => JSON.stringify(mark)).join('\r\n')}\r\n\r\n`);
  expect(timings.words.map(({ text, start, end }) => `${text} ${start}-${end}`)).toEqual([
    'A 0-0.1',
    'b 0.1-0.3',
    'C 0.7-1',
  ]);
  expect(timings.phonemes.map(({ symbol }) => symbol)).toEqual(['sil', 'p', 'sil']);
  expect(vendors.pollyTimings(JSON.stringify(marks, null, 2))).toEqual(timings);
});

it('offsets ElevenLabs WebSocket times but not HTTP ones, and prefers the normalised text', () => {
  const socket = (char) => ({ chars: [char], charStartTimesMs: [250], charDurationsMs: [250] });
  const read = (message) => vendors.elevenLabsTimings(message, 2).characters;
  expect(read({ alignment: socket('1'), normalizedAlignment: socket('o') })).toEqual([
    { text: 'o', start: 2.25, end: 2.5 },
  ]);
  expect(
    read({ alignment: { characters: ['o'], characterStartTimesSeconds: [3], characterEndTimesSeconds: [4] } }),
  ).toEqual([{ text: 'o', start: 3, end: 4 }]);
  expect(read({ alignment: null })).toEqual([]);
});

it('keeps HeadTTS times from starting before their audio', () => {
  const { phonemes } = vendors.headTtsTimings({ visemes: ['PP'], vtimes: [-10], vdurations: [510] }, 1);
  expect(phonemes).toEqual([{ symbol: 'PP', start: 1, end: 1.5 }]);
});

it.each([
  ['azureTimings', [[{ visemeId: 1 }]]],
  ['azureTimings', [[null]]],
  ['pollyTimings', ['{"time":1,"type":"viseme","val']],
  ['pollyTimings', ['{"message":"Throttled"}']],
  ['pollyTimings', ['{"time":1,"type":"phoneme","value":"p"}']],
  ['cartesiaTimings', [{ word_timestamps: { words: ['a', 'b'], start: [0], end: [1] } }]],
  ['elevenLabsTimings', [{ alignment: { chars: ['a'], charStartTimesMs: ['0'], charDurationsMs: [1] } }]],
  ['piperTimings', [[{ phoneme: 'a' }], 22050]],
  ['headTtsTimings', [{ visemes: ['aa'] }]],
])('%s refuses %j', (reader, input) => {
  const readers = { ...vendors };
  expect(() => readers[reader](...input)).toThrow(expect.objectContaining({ code: 'invalid-timing' }));
});
