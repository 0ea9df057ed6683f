import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { VISEMES } from '../../../src/core/visemes.js';
import { addEdit, createPlayer, FORMATS, readTrack, toCues, writeTrack } from '../../../src/tracks/index.js';
import { anyScript, build, framesOf, listed, SEEDED, strongest, text, WAV } from './support.js';

const wordsOf = (word) =>
  fc.array(fc.tuple(word, fc.nat(300), fc.nat(300))).map((items) => {
    let time = 0;
    return items.map(([text, gap, length]) => {
      time += gap + length;
      return { text, start: (time - length) / 1000, end: time / 1000 };
    });
  });
const anyText = fc.string({ unit: 'binary' });
const token = fc.constantFrom('é', '言葉', '#1', '<b>&', '"so"', '42', '🙂', 'WORD');
const anyTrack = (word = token) =>
  fc
    .tuple(anyScript, wordsOf(word))
    .map(([script, words]) => build(framesOf(script), {}, { words, audio: 'a <b> & "c".wav' }));
const check = (...args) => fc.assert(fc.property(...args), SEEDED);

test('our JSON keeps everything', () => {
  check(anyTrack(anyText), fc.boolean(), (baked, asCues) => {
    const source = asCues ? readTrack(`${text(baked, 'cues')}20000 D`) : baked;
    const track = addEdit(source, { start: 0.1, end: 0.25, viseme: 'FF' });
    expect(readTrack(writeTrack(track, 'json'))).toEqual(track);
  });
});

test('openfacefx keeps every key', () => {
  check(anyTrack(), (track) => {
    const read = readTrack(writeTrack(track, 'openfacefx'));
    expect(read.curves).toEqual(track.curves);
    expect(read.duration).toBe(track.duration);
  });
});

test('CSV keeps every frame', () => {
  check(anyTrack(), fc.constantFrom(undefined, 'oculus'), (track, rig) => {
    const read = readTrack(writeTrack(track, 'csv', { rig, style: 'crisp' }));
    expect(read.duration).toBe(track.duration);
    const [before, after] = [createPlayer(track), createPlayer(read)];
    let worst = 0;
    for (let frame = 0; frame < track.duration * 100; frame++) {
      const [a, b] = [before.sample(frame / 100).visemes, after.sample(frame / 100).visemes];
      for (const v of VISEMES.keys()) worst = Math.max(worst, Math.abs(a[v] - b[v]));
    }
    expect(worst).toBeLessThan(0.003);
  });
});

test.each(['rhubarb-tsv', 'rhubarb-xml', 'rhubarb-json', 'cues', 'dat'])('%s keeps every cue', (format) => {
  const rigs = fc.constantFrom('rhubarb', 'preston-blair', 'classic', 'open-closed');
  const rates = format === 'dat' ? fc.constantFrom(12, 24, 29.97, 60) : fc.constantFrom(25, 100);
  check(anyTrack(), rigs, rates, (track, rig, fps) => {
    const file = text(track, format, { rig, fps });
    const read = readTrack(file, { fps, shapes: rig === 'classic' ? rig : undefined });
    const rounded = toCues(track, { rig, fps }).map((cue) => ({
      ...cue,
      start: Math.round(cue.start * 1000) / 1000,
      end: Math.round(cue.end * 1000) / 1000,
    }));
    expect(read.held.cues).toEqual(rounded);
    expect(text(read, format, { rig, fps })).toBe(file);
  });
});

test('.words keeps every word', () => {
  check(anyTrack(fc.oneof(token, fc.constant('New York'))), (track) => {
    expect(readTrack(writeTrack(track, 'words'), { name: 'line.words' }).words).toEqual(track.words);
  });
});

test("Valve's chunk keeps every phoneme and word, and the audio's bytes", () => {
  const speech = (cues) => listed(cues.filter(({ shape }) => shape !== 'sil'));
  check(anyTrack(), (track) => {
    const file = writeTrack(track, 'valve', { wav: WAV, minHold: 0.03 });
    const read = readTrack(file);
    expect(speech(read.held.cues)).toEqual(speech(toCues(track, { minHold: 0.03 })));
    expect(read.words).toEqual(track.words);
    expect(WAV.subarray(8).equals(file.subarray(8, WAV.length))).toBe(true);
    expect(Buffer.from(writeTrack(read, 'valve', { wav: file })).equals(file)).toBe(true);
  });
});

test.each(Object.keys(FORMATS))('%s can write a track of no length', (format) => {
  const file = writeTrack(build([]), format, { wav: WAV });
  if (FORMATS[format].readable) expect(strongest(createPlayer(readTrack(file, { format })).sample(0))).toBe('sil');
  else expect(file.length).toBeGreaterThan(6);
});

test('a file of version 1 opens', () => {
  const track = readTrack(readFileSync(new URL('fixtures/version-1.lipstream.json', import.meta.url)));
  expect(track).toMatchObject({ duration: 0.8, audio: 'a-bomb.wav', speech: [{ start: 0.17, end: 0.6 }] });
  expect(track.curves.PP).toEqual({
    times: [0, 0.18, 0.22, 0.3, 0.34, 0.45, 0.49, 0.58, 0.66],
    values: [0, 0, 0.95, 0.95, 0, 0, 1, 1, 0],
  });
  const player = createPlayer(track);
  expect([0.1, 0.26, 0.35, 0.41, 0.55].map((time) => strongest(player.sample(time)))).toEqual([
    'sil',
    'PP',
    'aa',
    'O',
    'PP',
  ]);
  expect(player.sample(0.4)).toMatchObject({ level: 0.8, speaking: true, word: { text: 'bomb' } });

  const cues = readTrack(readFileSync(new URL('fixtures/version-1-cues.lipstream.json', import.meta.url)));
  expect(cues.held).toMatchObject({ set: 'preston-blair', openEnded: true });
  expect(listed(cues.held.cues)).toEqual(['rest 0-0.2', 'MBP 0.2-0.32', 'AI 0.32-0.42']);
});
