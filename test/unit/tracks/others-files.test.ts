import { readTrack } from 'lipstream/tracks';
import { expect, test } from 'vitest';

const startsOf = ({ held }, rate = 1000) =>
  held.cues.map(({ start, shape }) => `${Math.round(start * rate)} ${shape}`).join(', ');

test.each([
  ['-1 rest|6 rest|5 FV|9 O|14 rest|20 rest|19 MBP|22 rest', '0 rest, 4 FV, 8 O, 13 rest, 18 MBP'],
  ['1 rest|3 F|6 A|9 rest|11 B|12 rest', '0 X, 2 F, 5 A, 8 X, 10 B'],
  ['1 rest|3 HH|4 UW|6 P|9 AE1|12 rest', '0 sil, 2 U, 5 PP, 8 aa'],
  ['1 rest|3 MBP|5 EHSZ|8 NLTDR|9 rest', '0 sil, 2 PP, 4 E, 7 DD'],
])("Papagayo's export %s", (lines, starts) => {
  expect(startsOf(readTrack(`MohoSwitch1|${lines}`.replaceAll('|', '\r\n')), 24)).toBe(starts);
});

const voice = (name, shape) => `\t${name}\n\t\n1\nfoe\n2\n8\n2\nfoe 2 4 2\n2 ${shape}\n3 O\nme 7 8 1\n7 MBP\n`;
const pgo = (...voices) => `lipsync version 1\nfoe.wav\n12\n12\n${voices.length}\n${voices.join('')}`;

test('a Papagayo project is read at its own rate, with its words', () => {
  const word = (text, start_frame, end_frame, ...phonemes) => {
    return { text, start_frame, end_frame, phonemes: phonemes.map(([frame, text]) => ({ frame, text })) };
  };
  const phrases = [{ words: [word('foe', 2, 4, [2, 'FV'], [3, 'O']), word('me', 7, 8, [7, 'MBP'])] }];
  const pg2 = JSON.stringify({
    sound_path: 'foe.wav',
    fps: 12,
    sound_duration: 12,
    voices: [{ name: 'Ann', phrases }],
  });
  const track = readTrack(pgo(voice('Ann', 'FV')));
  expect(startsOf(track, 12)).toBe('0 rest, 2 FV, 3 O, 5 rest, 7 MBP, 9 rest');
  expect(track).toMatchObject({
    duration: 1,
    audio: 'foe.wav',
    words: [{ text: 'foe', start: 0.167, end: 0.417 }, { text: 'me' }],
  });
  expect(readTrack(pg2)).toEqual(track);
  expect(() => readTrack(pgo(voice('Ann', 'FV')).slice(0, -7), { name: 'a.pgo' })).toThrow(
    /a.pgo, line \d+: .*cut off/,
  );
});

test('of several voices, one is chosen', () => {
  const both = pgo(voice('Ann', 'FV'), voice('Bo', 'L'));
  expect(() => readTrack(both)).toThrow(/several speakers: "Ann", "Bo"/);
  expect(readTrack(both, { speaker: 'bo' }).held.cues[1].shape).toBe('L');
});

test('HTK labels are phones in units of 100 ns, and not hours of words', () => {
  const track = readTrack('0 2000000 pau\n2000000 2500000 b\n2500000 4000000 o\n4000000 4500000 pau\n');
  expect([track.duration, startsOf(track)]).toEqual([0.45, '0 sil, 200 PP, 250 O, 400 sil']);
});

test.each([
  ['a.tsv', 'time_ms\tshape\n0\tX\n420\tD\n1500\tX'],
  ['a.tsv', 'Start (milliseconds)\tShape\n0\tX\n420\tD\n1,500\tX'],
  ['a.cues', 'seconds shape\n0 X\n0.42 D\n1.5 X'],
  ['a.tsv', 'frame\tshape\n1\tX\n22\tD\n76\tX'],
])('the unit in the header of %s wins over its suffix', (name, file) => {
  const track = readTrack(file, { name, fps: 50 });
  expect([startsOf(track), track.duration]).toEqual(['0 X, 420 D', 1.5]);
});

test.each([
  ['time_ms,aa\n0,0\n"1,500",1\n"12,000",0', [0, 1.5, 12]],
  ['Time (ms);aa\n0;0\n1.500;1\n1 600;0', [0, 1.5, 1.6]],
  ['time_ms;aa\n0;0\n16,667;1\n50;0', [0, 0.017, 0.05]],
])('thousands marks are told from decimals', (file, times) => {
  expect(readTrack(file).curves.aa.times).toEqual(times);
});
