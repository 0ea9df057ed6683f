import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LipSyncError } from '../../../src/core/errors.js';
import { parseJson } from '../../../src/io/json.js';
import { addEdit, createPlayer, FORMATS, readTrack, writeTrack } from '../../../src/tracks/index.js';
import { build, errorOf, framesOf, WAV, WORDS } from './support.js';

const runs = { seed: 20, numRuns: Number(process.env.FUZZ_RUNS ?? 600) };
const READABLE = Object.keys(FORMATS).filter((format) => FORMATS[format].readable);
const track = addEdit(build(framesOf('sil:3 PP:8 aa:9 sil:3'), {}, { words: WORDS }), {
  start: 0.1,
  end: 0.15,
  viseme: 'O',
});
const shortWav = Buffer.from(WAV.subarray(0, 64));
shortWav.writeUInt32LE(20, 40);

const pieces = [
  ...'{}[]<>",;:\n\t -.#\\/0',
  '1e999',
  '-1',
  '86400',
  'null',
  '[]',
  '{}',
  '__proto__',
  '\xff\xfe',
  '\0\0\0\0',
  '\xff\xff\xff\xff',
  '/*',
  '&x;',
];
const mutations = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom('', ...pieces)), {
  minLength: 1,
  maxLength: 4,
});

function mutate(file, changes) {
  let result = Buffer.from(file).toString('latin1');
  for (const [place, length, piece] of changes) {
    const at = place % (result.length + 1);
    result = result.slice(0, at) + piece + result.slice(at + length);
  }
  return Buffer.from(result, 'latin1');
}

/** A file is refused in our own words, or else gives a track that plays and saves. */
function expectSound(file, format?) {
  let read: ReturnType<typeof readTrack>;
  try {
    read = readTrack(file, { name: 'fuzzed', format });
  } catch (error) {
    if (!(error instanceof LipSyncError)) throw error;
    expect(error.message).toMatch(/^fuzzed.{1,400}$/s);
    return;
  }
  const player = createPlayer(read);
  for (const share of [0, 0.3, 0.7]) {
    const { visemes } = player.sample(read.duration * share);
    expect(visemes.reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 4);
    expect(Math.min(...visemes)).toBeGreaterThanOrEqual(0);
  }
  expect(readTrack(writeTrack(read, 'json'))).toEqual(read);
}

test.each(READABLE)('damaged %s files never crash the reader', (format) => {
  const file = writeTrack(track, format, { wav: shortWav, fps: 25 });
  readTrack(file, { format });
  fc.assert(
    fc.property(mutations, fc.boolean(), (changes, told) =>
      expectSound(mutate(file, changes), told ? format : undefined),
    ),
    runs,
  );
  for (let length = 0; length < file.length; length += 3) expectSound(file.subarray(0, length), format);
});

test('nor do random bytes, or JSON of any shape', () => {
  fc.assert(fc.property(fc.uint8Array(), fc.constantFrom(undefined, ...READABLE), expectSound), runs);
  const fields = [
    'format',
    'version',
    'duration',
    'curves',
    'level',
    'cues',
    'edits',
    'words',
    'speech',
    'channels',
    'viseme_set',
    'metadata',
    'mouthCues',
  ];
  const formats = fc.constantFrom('json', 'openfacefx', 'rhubarb-json');
  fc.assert(
    fc.property(formats, fc.constantFrom(...fields), fc.jsonValue(), (format, field, value) => {
      expectSound(JSON.stringify({ ...JSON.parse(Buffer.from(writeTrack(track, format)).toString()), [field]: value }));
    }),
    runs,
  );
});

test('the JSON reader agrees with JSON.parse', () => {
  fc.assert(
    fc.property(fc.json({ maxDepth: 5 }), (json) => {
      expect(parseJson(`/* a "note */ ${json} # another`)).toEqual(JSON.parse(json));
    }),
    runs,
  );
});

// A pattern that backtracks would take hours on these.
test.each([' ', '1', '1,', '[', '<a>', '"', '/*', '\\', ',', '1 ', '\r', '<?xml '])(
  'a megabyte of %j is refused',
  (unit) => {
    const body = unit.repeat(2 ** 20 / unit.length);
    for (const head of ['', '{"mouthCues":', '{"mouthCues":[{"start":"', 'time,aa\n', '0 X\n1']) {
      expect(
        errorOf(() => readTrack(`${head}${body}!${head.endsWith('"') ? '"}]}' : ''}`, { name: 'a.cues' })),
      ).toBeInstanceOf(LipSyncError);
    }
  },
);
