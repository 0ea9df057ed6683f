import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { addEdit, readTrack, writeTrack } from 'lipstream/tracks';
import { expect, test, vi } from 'vitest';
import { concat, fixture } from '../audio/wav-files.js';
import { jsonLines, MAIN, project } from './command.js';

const bomb = fixture('a-bomb.wav');
const TSV = '0.00\tX\n0.25\tA\n0.50\tD\n1.00\tX\n';
const kept = { status: 1, stderr: expect.stringMatching(/is kept.*--overwrite/) };

test.each([
  ['bake a.wav -t bomb -f vtt', 'a.vtt', ' -t a'],
  ['bake a.wav -f csv', 'a.csv', ' --jaw 2 --smoothness 1 --force'],
  ['convert b.tsv -f dat', 'b.dat', ' --fps 12'],
  ['rhubarb -q a.wav -o out.txt', 'out.txt', ' -f xml'],
])('"%s" replaces only what it wrote and nobody changed', async (command, output, change) => {
  const { run, write, text, list } = project({ 'a.wav': bomb, 'b.tsv': TSV, [output]: 'mine' });
  expect([await run(command), text(output)]).toMatchObject([kept, 'mine']);
  expect((await run(`${command} --overwrite`)).status).toBe(0);
  const first = text(output);
  expect((await run(command + change)).status).toBe(0);
  expect(text(output)).not.toBe(first);
  write(output, 'corrected');
  expect([await run(command), text(output)]).toMatchObject([kept, 'corrected']);
  expect(list('.')).toHaveLength(3);
});

test('a corrected word outlives a rerun and a change of flags', async () => {
  const { run, write, text } = project({ 'a.wav': bomb, 'a.txt': 'a bom' });
  await run('bake a.wav');
  const corrected = text('a.lipstream.json').replace('"bom"', '"bomb"');
  write('a.lipstream.json', corrected);
  expect(await run('bake a.wav')).toMatchObject({ ...kept, status: 0 });
  expect(await run('bake a.wav --jaw 2')).toMatchObject(kept);
  expect(text('a.lipstream.json')).toBe(corrected);
});

test("the first release's receipts still vouch for a track, edits apart, through several rebakes", async () => {
  const old = fixture('release-0.1.0/line.lipstream.json');
  const plain = writeTrack({ ...readTrack(old), edits: [] }, 'json');
  const outputHash = createHash('sha256').update(plain).digest('base64url');
  const outputs = { 'a.lipstream.json': { inputHash: 'old', outputHash, duration: 1, warnings: [] } };
  const edit = { start: 0.3, end: 0.4, viseme: 'O' };
  const { run, write, bytes } = project({
    'a.wav': bomb,
    'a.lipstream.json': writeTrack(addEdit(readTrack(plain), edit), 'json'),
    '.lipstream-cache.json': JSON.stringify({ format: 'lipstream.cache', version: 1, outputs }),
  });
  expect((await run('bake a.wav')).status).toBe(0);
  const second = { start: 0.5, end: 0.6, viseme: 'U' };
  write('a.lipstream.json', writeTrack(addEdit(readTrack(bytes('a.lipstream.json')), second), 'json'));
  expect((await run('bake a.wav --jaw 2')).status).toBe(0);
  expect(readTrack(bytes('a.lipstream.json'))).toMatchObject({ audio: 'a.wav', edits: [edit, second] });
  expect(await run('bake a.wav -f csv -o a.lipstream.json')).toMatchObject(kept);
});

test('without its cache, an output that would come out the same is ours again', async () => {
  const { run, root } = project({ 'a.wav': bomb });
  await run('bake a.wav -f cues');
  rmSync(join(root, '.lipstream-cache.json'));
  expect([(await run('bake a.wav -f cues')).status, (await run('bake a.wav -f cues --fps 5')).status]).toEqual([0, 0]);
});

test('a recording that took phonemes in place does not become ours', async () => {
  const { run, bytes } = project({ 'a.wav': bomb, 'takes/a.wav': fixture('speech.wav') });
  await run('bake a.wav -f valve --overwrite');
  const before = bytes('a.wav');
  expect([(await run('bake takes/a.wav -f valve -o .')).status, bytes('a.wav')]).toEqual([1, before]);
});

test('a killed batch keeps its progress, and the next run clears up after it', async () => {
  const { run, root, list, write } = project({
    'a.wav': bomb,
    'z.wav': concat(...Array(400).fill(fixture('speech.wav'))),
  });
  const child = spawn(process.execPath, [MAIN, ...'bake . -f csv -j 1 -q'.split(' ')], { cwd: root });
  const scraps = () => list('.').filter((name) => name.endsWith('.tmp'));
  await vi.waitUntil(() => existsSync(join(root, '.lipstream-cache.json')) && scraps().length, 60_000);
  child.kill('SIGKILL');
  await once(child, 'exit');
  write('z.wav', bomb);
  expect(jsonLines((await run('bake . -f csv --json')).stdout).at(-1)).toMatchObject({ baked: 1, skipped: 1 });
  expect(list('.')).toEqual(['a.csv', 'a.wav', 'z.csv', 'z.wav']);
});

test.skipIf(!existsSync('/dev/full'))('a full disk is one line with the cure', async () => {
  const { status, stderr } = await project({ 'a.wav': bomb }).run('bake a.wav -q -f csv -o /dev/full');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^lipstream: .*disk is full. Free some space[^\n]*\n$/)]);
});
