// The files are made by the real ffmpeg, which also reads most of them back.
import { execFileSync } from 'node:child_process';
import { readTrack } from 'lipstream/tracks';
import { expect, test } from 'vitest';
import { sniff } from '../../../src/audio/sniff.js';
import { concat, fixture } from '../audio/wav-files.js';
import { project } from './command.js';

const bomb = fixture('a-bomb.wav');
const PICTURE = '-f lavfi -i color=s=32x32:d=0.8';

function studio(...commands) {
  const folder = project({ 'a.wav': bomb, 'speech.wav': fixture('speech.wav'), 'in/.keep': '' });
  for (const command of commands) execFileSync('ffmpeg', `-v error ${command}`.split(' '), { cwd: folder.root });
  return folder;
}

test('a folder of what phones, browsers and cameras record is baked in time', async () => {
  const names = ['m4a.m4a', 'aiff.aiff', 'webm.webm'];
  const { run, bytes, list } = studio(
    ...names.map((name) => `-i a.wav in/${name}`),
    ...['mp4', 'mov'].map((kind) => `-i a.wav ${PICTURE} -c:v mpeg4 in/${kind}.${kind}`),
    '-i a.wav -write_id3v2 1 in/aac.aac',
  );
  expect(await run('bake in a.wav -o out -q')).toMatchObject({ status: 0, stderr: '' });
  expect(list('out')).toHaveLength(7);
  const onset = (name) => readTrack(bytes(`out/${name}.lipstream.json`)).speech[0].start;
  // Bare AAC does not record its encoder's delay.
  for (const name of ['m4a', 'aiff', 'webm', 'mp4', 'mov'])
    expect(Math.abs(onset(name) - onset('a'))).toBeLessThan(0.035);
});

test('AAC behind an ID3 tag is known for what it is, so that play() leaves it to the browser', () => {
  const tag = concat('ID3', [4, 0, 0, 0, 0, 0, 5], new Uint8Array(5));
  const contents = ['aac', 'mp3'].map((kind) => sniff(concat(tag, fixture(`audio/a-bomb.${kind}`)), true, false));
  expect(contents).toEqual(['AAC', 'ID3']);
});

test('a FLAC that was trimmed without encoding is baked', async () => {
  const { run, bytes } = studio('-i speech.wav all.flac', '-i all.flac -ss 1 -t 2 -c copy cut.flac');
  expect((await run('bake cut.flac', '', { PATH: '' })).status).toBe(0);
  expect(readTrack(bytes('cut.lipstream.json')).duration).toBeCloseTo(2, 0);
});

test('what cannot be read is named with its cure, and so is what a folder passes over', async () => {
  const { run, write, bytes } = studio(
    '-i speech.wav in/b.webm',
    '-i speech.wav c.m4a',
    `${PICTURE} -c:v mpeg4 mute.mp4`,
  );
  write('cut.webm', bytes('in/b.webm').subarray(0, 9000));
  write('cut.m4a', bytes('c.m4a').subarray(0, 9000));
  write('noise.wav', new Uint8Array(20000).fill(1));
  const lines = async (args, env?) => (await run(`bake -q -j 1 ${args}`, '', env)).stderr.trim().split('\n');
  expect(await lines('mute.mp4 cut.webm noise.wav')).toEqual(
    [/mute.mp4.*no sound track/, /cut.webm.*export it again/, /noise.wav.*Convert it\.$/].map((line) =>
      expect.stringMatching(line),
    ),
  );
  expect(await lines('cut.m4a')).toEqual([expect.stringMatching(/cut.m4a.*export it again/)]);
  expect(await lines('c.m4a', { PATH: '' })).toEqual([expect.stringMatching(/needs ffmpeg.*Install it/)]);
  write('in/a.wav', bomb);
  expect(await lines('in', { PATH: '' })).toEqual([expect.stringMatching(/b.webm is passed over: it needs ffmpeg/)]);
  write('in/b.wav', bomb);
  expect(await lines('in')).toEqual([expect.stringMatching(/b.webm is passed over: the sound file/)]);
});

test('subtitles and a .lab beside the sound are used for what they hold', async () => {
  const { run, bytes, list } = project({
    ...{ 'a.wav': bomb, 'a.srt': '1\n00:00:00,100 --> 00:00:00,700\nA bomb\n' },
    ...{ 'b.wav': bomb, 'b.lab': 'a bomb', 'c.lab': '0 2000000 m\n2000000 4000000 a\n', 'd.lab': 'no sound' },
  });
  expect((await run('bake . -o out')).status).toBe(0);
  expect(list('out').map((name) => readTrack(bytes(`out/${name}`)).words.length)).toEqual([2, 2, 0]);
});

test.each(['lines/helo.srt', 'hello.tct', './hello', 'in/hello'])(
  '--text %s is a missing file, not words',
  async (path) => {
    const { run } = studio();
    expect(await run(`bake a.wav -t ${path}`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/no such file/),
    });
  },
);
