import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fixture } from '../audio/wav-files.js';
import { jsonLines, project } from './command.js';

const FILES = { 'a.wav': fixture('speech.wav'), 'wrong.txt': 'Seven sisters sat under a tree.' };

describe('lipstream rhubarb', () => {
  it('prints cues from 0.00 to a closing X, with the lips shut on the B', async () => {
    const { status, stdout, stderr } = await project(FILES).run('rhubarb a.wav');
    expect([status, stderr]).toEqual([0, 'Generating lip sync data for a.wav.\nDone.\n']);
    expect(stdout).toMatch(/^0\.00\tX\n(\d\.\d\d\t[A-HX]\n){20,}5\.\d\d\tX\n$/);
    expect(stdout).toMatch(/^0\.[23]\d\tA$/m);
  });

  it('answers an editor plug-in as Rhubarb does', async () => {
    const { run, root, text } = project(FILES);
    const flags = '--machineReadable --exportFormat JSON -r pocketSphinx -d wrong.txt --threads 4 --logFile log';
    const { stdout, stderr } = await run(['rhubarb', ...flags.split(' '), '--extendedShapes', '', 'a.wav']);
    const { metadata, mouthCues } = JSON.parse(stdout);
    expect(metadata.soundFile).toBe(join(realpathSync(root), 'a.wav'));
    expect(mouthCues.map(({ value }) => value).join('')).toMatch(/^[A-F]{20,}$/);
    const events = jsonLines(stderr);
    expect(events.map(({ type }) => type).join(' ')).toMatch(/^start (progress )+log success$/);
    expect(events.every(({ log }) => log.level && log.message)).toBe(true);
    expect(text('log')).toMatch(/\[Warn\] The transcript does not fit/);
    expect((await run('rhubarb --version')).stdout).toMatch(/^\nRhubarb Lip Sync version \d+\.\d+\.\d+\n/);
  });

  it("writes switch data with letters or with Preston Blair's names", async () => {
    const { run, text } = project(FILES);
    expect(await run('rhubarb -q -f dat -o a.dat a.wav')).toEqual({ status: 0, stdout: '', stderr: '' });
    expect(text('a.dat')).toMatch(/^MohoSwitch1\n1 X\n(\d+ [A-HX]\n)+$/);
    const { stdout } = await run('rhubarb -f dat --datFrameRate 60 --datUsePrestonBlair a.wav');
    expect(stdout).toMatch(/^MohoSwitch1\n1 rest\n.* MBP\n.*\n35\d rest\n$/s);
  });

  it("only renames its own letters for Preston Blair's, so that --extendedShapes holds", async () => {
    const { run } = project(FILES);
    const shapesOf = async (flag) =>
      (await run(`rhubarb -f dat --extendedShapes X a.wav${flag}`)).stdout.match(/(?<=\d )\w+/g);
    const names = { A: 'MBP', B: 'etc', C: 'E', D: 'AI', E: 'O', F: 'U', X: 'rest' };
    expect(await shapesOf(' --datUsePrestonBlair')).toEqual((await shapesOf('')).map((letter) => names[letter]));
  });

  it('installs a program that runs with no PATH, and whose progress always has decimals', async () => {
    const { run, root, text } = project({ ...FILES, 'real/rhubarb': 'The real one.' });
    const program = (await run(['rhubarb', '--install', "Ann's tools"])).stdout.trim();
    const args = '--machineReadable --recognizer phonetic --exportFormat json --extendedShapes GHX a.wav'.split(' ');
    const { stdout, stderr } = spawnSync(program, args, { cwd: root, env: { PATH: '' }, encoding: 'utf8' });
    expect(JSON.parse(stdout).mouthCues.length).toBeGreaterThan(20);
    expect(stderr.match(/(?<="value":)[^,]+/g).join(' ')).toMatch(/^(0\.\d\d )+1\.00$/);
    expect([(await run('rhubarb --install real')).status, text('real/rhubarb')]).toEqual([1, 'The real one.']);
  });

  it.each([
    ['gone.wav', /no such file/],
    ['a.wav -o a.wav', /named twice/],
    ['a.wav --extendedShapes Q', /extendedShapes/],
    ['a.wav --nope', /--nope/],
  ])('reports a failure for "%s"', async (args, reason) => {
    const { run, bytes } = project(FILES);
    const { status, stdout, stderr } = await run(`rhubarb --machineReadable ${args}`);
    expect([status, stdout]).toEqual([1, '']);
    expect(jsonLines(stderr).at(-1)).toMatchObject({ type: 'failure', reason: expect.stringMatching(reason) });
    expect(bytes('a.wav')).toEqual(FILES['a.wav']);
  });
});
