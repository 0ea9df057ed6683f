import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { addEdit, readTrack, writeTrack } from 'lipstream/tracks';
import { describe, expect, it } from 'vitest';
import { concat, fixture, samplesOf, wavOf } from '../audio/wav-files.js';
import { TIMING_FILES } from '../bake/timing-files.js';
import { jsonLines, MAIN, project } from './command.js';

const bomb = fixture('a-bomb.wav');
const speech = fixture('speech.wav');
const statuses = ({ stdout }) =>
  Object.fromEntries(jsonLines(stdout).flatMap(({ input, type }) => (input ? [[input, type]] : [])));

describe('lipstream bake', () => {
  it('writes a row for each frame, and with --live a shorter file changes no earlier row', async () => {
    const { run, text } = project({ 'all.wav': speech, 'cut.wav': wavOf(samplesOf('speech.wav').subarray(0, 40000)) });
    expect((await run('bake all.wav cut.wav --live --format csv --fps 100 --out out')).status).toBe(0);
    const rows = text('out/cut.csv').trim().split('\n');
    expect(rows[0]).toBe('time,sil,PP,FF,TH,DD,kk,CH,SS,nn,RR,aa,E,I,O,U');
    expect(rows).toHaveLength(252);
    expect(rows.some((row) => Number(row.split(',')[2]) > 0.8)).toBe(true);
    expect(text('out/all.csv').startsWith(text('out/cut.csv'))).toBe(true);
  });

  it('bakes a tree by content with its sidecars, to the same bytes on any number of threads', async () => {
    const { run, list, bytes, root } = project({
      'in/a.wav': bomb,
      'in/a.TXT': Buffer.from('\uFEFFA bomb!\r\n', 'utf16le'),
      'in/act 2/a.wav': fixture('audio/a-bomb.mp3'),
      'in/act 2/a.TextGrid': TIMING_FILES.TextGrid,
      'in/b.bin': fixture('audio/a-bomb.opus'),
      'in/c.pho': TIMING_FILES.pho,
      'in/notes.md': 'Not a line.',
      'in/._a.wav': 'A resource fork.',
    });
    symlinkSync(join(root, 'in'), join(root, 'in/loop'));
    expect(await run('bake in -o one -j 1 -q')).toEqual({ status: 0, stdout: '', stderr: '' });
    await run('bake in -o three -j 3');
    const outputs = ['a', 'act 2/a', 'b', 'c'].map((stem) => `${stem}.lipstream.json`);
    expect(list('one').filter((name) => name.endsWith('json'))).toEqual(outputs);
    for (const name of outputs) expect(bytes(`three/${name}`)).toEqual(bytes(`one/${name}`));
    const words = outputs.map((name) =>
      readTrack(bytes(`one/${name}`))
        .words.map(({ text }) => text)
        .join(' '),
    );
    expect(words).toEqual(['A bomb!', 'a bomb', '', '']);
  });

  it('names each bad file, finishes the rest and fails', async () => {
    const { run, list } = project({
      'in/empty.wav': '',
      'in/cut.wav': speech.subarray(0, 150000),
      'in/page.mp3': '<html>Not found</html>',
      'in/good.wav': bomb,
      'in/hush.wav': wavOf(new Float32Array(8000)),
    });
    const { status, stderr } = await run('bake in gone.wav -f csv -o out');
    expect(status).toBe(1);
    for (const line of [
      /empty.wav.*empty/,
      /cut.wav.*cut off/,
      /page.mp3.*not audio/,
      /gone.wav.*no such/,
      /warning.*hush.wav.*silent/,
    ]) {
      expect(stderr).toMatch(line);
    }
    expect(list('out')).toEqual(['good.csv', 'hush.csv']);
  });

  it('skips an input until it, its transcript or an option changes', async () => {
    const { run, write } = project({ 'a.wav': bomb, 'b.wav': bomb, 'c.wav': bomb });
    const again = async (flags = '') =>
      Object.entries(statuses(await run(`bake . --json${flags}`)))
        .filter(([, type]) => type !== 'skipped')
        .map(([name]) => name)
        .sort()
        .join();
    expect(await again()).toBe('a.wav,b.wav,c.wav');
    expect(await again()).toBe('');
    write('a.wav', speech);
    write('b.txt', 'a bomb');
    expect(await again()).toBe('a.wav,b.wav');
    expect(await again(' --force')).toBe('a.wav,b.wav,c.wav');
    write('.lipstream-cache.json', '{"form');
    expect(await again()).toBe('a.wav,b.wav,c.wav');
    expect(await again(' --intensity 0.5')).toBe('a.wav,b.wav,c.wav');
  });

  it('keeps hand edits through a rebake, and a track that it cannot read', async () => {
    const { run, write, bytes, text } = project({ 'a.wav': bomb });
    const edit = { start: 0.3, end: 0.4, viseme: 'O' };
    await run('bake a.wav');
    write('a.lipstream.json', writeTrack(addEdit(readTrack(bytes('a.lipstream.json')), edit), 'json'));
    await run('bake a.wav --text bomb --smoothness 1');
    expect(readTrack(bytes('a.lipstream.json'))).toMatchObject({ edits: [edit], words: [{ text: 'bomb' }] });
    write('a.lipstream.json', '<<<<<<< a merge conflict');
    expect(await run('bake a.wav')).toMatchObject({ status: 1, stderr: expect.stringMatching(/hand edits/) });
    expect(text('a.lipstream.json')).toBe('<<<<<<< a merge conflict');
  });

  it('leaves a cue file that was changed by hand while its input is the same', async () => {
    const { run, write, text } = project({ 'a.wav': bomb });
    await run('bake a.wav -f cues');
    write('a.cues', '0 X\n');
    expect((await run('bake a.wav -f cues')).stderr).toMatch(/a.cues was changed.*--overwrite/);
    expect(text('a.cues')).toBe('0 X\n');
  });

  it('lets no two inputs write one output', async () => {
    const { run, list } = project({ 'x/Hi.wav': bomb, 'y/hi.wav': speech, 'y/bye.wav': bomb, 'y/bye.txt': 'a bomb' });
    const result = await run('bake x/Hi.wav y/hi.wav y/bye.txt y/bye.wav ./y/bye.wav -f csv -o out --json');
    expect(statuses(result)).toEqual({ 'x/Hi.wav': 'failed', 'y/hi.wav': 'failed', 'y/bye.wav': 'baked' });
    expect(list('out')).toEqual(['bye.csv']);
  });

  it('replaces an input, or any other recording, only when asked', async () => {
    const { run, bytes, root } = project({ 'a.wav': bomb, 'takes/a.wav': speech });
    symlinkSync(join(root, 'a.wav'), join(root, 'link.csv'));
    for (const flags of ['-f valve', '-f valve -o takes', '-o link.csv', '-f csv -o takes/a.wav']) {
      expect(await run(`bake a.wav ${flags}`)).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/--overwrite/),
      });
    }
    expect([bytes('a.wav'), bytes('takes/a.wav')]).toEqual([bomb, speech]);
    expect((await run('bake a.wav -f valve --overwrite')).status).toBe(0);
    expect(bytes('a.wav').subarray(8, bomb.length)).toEqual(bomb.subarray(8));
    expect(readTrack(bytes('a.wav')).duration).toBeGreaterThan(0.5);
  });

  it('goes from standard input to standard output', async () => {
    const { stdout, stderr } = await project().run(['bake', '-', '-f', 'words', '-t', 'A bomb.', '--json'], bomb);
    expect(stdout).toMatch(/^\d+ \d+ A\n\d+ \d+ bomb\.\n$/);
    expect(jsonLines(stderr).at(-1)).toMatchObject({ type: 'done', baked: 1, failed: 0 });
  });

  it('leaves the old output and no scraps when it is interrupted', async () => {
    const { root, list, text } = project({ 'long.wav': concat(...Array(200).fill(speech)), 'long.csv': 'old' });
    const child = spawn(process.execPath, [MAIN, ...'bake long.wav -f csv --json'.split(' ')], { cwd: root });
    child.stdout.on('data', (data) => !child.killed && `${data}`.includes('progress') && child.kill('SIGINT'));
    expect(await once(child, 'exit')).toEqual([130, null]);
    expect([list('.'), text('long.csv')]).toEqual([['long.csv', 'long.wav'], 'old']);
  });

  it.each([
    ['bake', /Name a file/],
    ['bake a.wav --formt csv', /--formt.*bake --help/],
    ['bake a.wav -f fbx', /--format must be one of/],
    ['bake a.wav -f csv --fps 0', /fps must be/],
    ['bake a.wav --fps 30', /takes no --fps/],
    ['bake a.wav b.wav --text hello', /one input/],
    ['bake a.wav b.wav -o both.csv', /must be a folder/],
    ['frobnicate', /no command/],
  ])('refuses "%s" before any work', async (args, message) => {
    const { run, list } = project({ 'a.wav': bomb, 'b.wav': bomb });
    expect(await run(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(list('.')).toEqual(['a.wav', 'b.wav']);
  });
});

it('prints its version, and help for every command', async () => {
  const { run } = project();
  expect((await run('--version')).stdout).toMatch(/^\d+\.\d+\.\d+\S*\n$/);
  const commands = [...(await run('--help')).stdout.matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name);
  expect(commands).toEqual(['studio', 'bake', 'render', 'convert', 'rhubarb', 'inspect', 'bridge']);
  for (const name of commands) expect((await run(`${name} -h`)).stdout).toContain(`Usage: lipstream ${name}`);
});
