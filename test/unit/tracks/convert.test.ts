import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { runCommand } from '../../../src/cli/program.js';
import { addEdit, FORMATS, readTrack, writeTrack } from '../../../src/tracks/index.js';
import { sentence, text, WAV } from './support.js';

const convert = (args) => runCommand(['convert', ...args]);
const TSV = '0.00\tX\n0.25\tA\n0.50\tD\n1.00\tX\n';
let folder: string;
let stderr: string;
const path = (name) => join(folder, name);
const read = (name) => readFileSync(path(name), 'utf8');
const put = (name, content) => {
  writeFileSync(path(name), content);
  return path(name);
};

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'lipstream-'));
  stderr = '';
  vi.spyOn(process.stderr, 'write').mockImplementation((message) => {
    stderr += message;
    return true;
  });
});
afterEach(() => {
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

test("takes the format from the output's suffix", async () => {
  expect(await convert([put('hi.tsv', TSV), path('hi.dat'), '--fps', '12'])).toBe(0);
  expect(read('hi.dat')).toBe('MohoSwitch1\n1 rest\n4 MBP\n7 AI\n13 rest\n');
  await convert([path('hi.dat'), '--from-fps', '12', '-o', path('back.tsv')]);
  expect(read('back.tsv')).toBe(TSV);
});

test.each(Object.keys(FORMATS))('writes %s into a new folder', async (format) => {
  put('line.wav', WAV);
  expect(await convert([put('line.lipstream.json', text(sentence, 'json')), '-f', format, '-o', path('out')])).toBe(0);
  expect(
    readFileSync(path(`out/line${FORMATS[format].suffix}`)).equals(writeTrack(sentence, format, { wav: WAV })),
  ).toBe(true);
  expect(stderr).toBe('');
});

test('names a bad file, finishes the rest and fails', async () => {
  const inputs = [put('a.tsv', '0.00\tX\n0.10\tQ\n'), path('gone.tsv'), put('c.tsv', TSV)];
  expect(await convert([...inputs, '-f', 'cues'])).toBe(1);
  expect(stderr).toMatch(/a.tsv, line 2: unknown shape.*\n.*gone.tsv: there is no such file/);
  expect(readdirSync(folder).sort()).toEqual(['.lipstream-cache.json', 'a.tsv', 'c.cues', 'c.tsv']);
});

test('never replaces an input or a recording unless asked', async () => {
  const input = put('hi.tsv', TSV);
  symlinkSync(input, path('link.tsv'));
  put('hi.wav', WAV);
  await expect(convert([input, '-f', 'rhubarb-tsv'])).rejects.toThrow(/--overwrite/);
  await expect(convert([input, '-o', path('link.tsv')])).rejects.toThrow(/--overwrite/);
  await expect(convert([input, put('second.tsv', 'mine')])).rejects.toThrow(/--overwrite/);
  await expect(convert([input, '-f', 'valve'])).rejects.toThrow(/--overwrite/);
  await expect(convert([input, '-f', 'valve', '--wav', put('other.wav', WAV)])).rejects.toThrow(/--overwrite/);
  expect([read('second.tsv'), readFileSync(path('hi.wav')).equals(WAV)]).toEqual(['mine', true]);
  await convert([input, '-f', 'valve', '--overwrite']);
  expect(readTrack(readFileSync(path('hi.wav'))).held.cues[1]).toEqual({ start: 0.25, end: 0.5, shape: 'PP' });
});

test('two inputs never write one output', async () => {
  await expect(convert([put('a.tsv', TSV), put('a.cues', '0 X'), '-f', 'dat'])).rejects.toThrow(/would both write/);
  expect(readdirSync(folder)).toHaveLength(2);
});

test('keeps the hand edits of the track that it replaces, or leaves a broken one alone', async () => {
  const edit = { start: 0.1, end: 0.2, viseme: 'O' };
  await convert([put('old.json', text(sentence, 'json')), path('hi.lipstream.json')]);
  put('hi.lipstream.json', text(addEdit(sentence, edit), 'json'));
  await convert([put('hi.tsv', TSV), '-f', 'json']);
  expect(readTrack(read('hi.lipstream.json'))).toMatchObject({ duration: 1, edits: [edit] });
  put('hi.lipstream.json', '{"edits": [');
  expect(await convert([path('hi.tsv'), '-f', 'json'])).toBe(1);
  expect(read('hi.lipstream.json')).toBe('{"edits": [');
});

test('adds words, and warns when there are none', async () => {
  await convert([put('hi.tsv', TSV), '-f', 'vtt']);
  expect(stderr).toMatch(/no word times/);
  await convert([path('hi.tsv'), '-f', 'vtt', '--words', put('hi.words', '250 1000 ma\n')]);
  expect(read('hi.vtt')).toContain('00:00:00.250 --> 00:00:01.000\nma');
});

test('writes through a mapping file', async () => {
  const rig = { format: 'lipstream.mapping', version: 1, channels: [{ name: 'Gape' }], visemes: { aa: { Gape: 0.5 } } };
  await convert([
    put('hi.tsv', TSV),
    path('hi.csv'),
    '--style',
    'crisp',
    '--rig',
    put('rig.json', JSON.stringify(rig)),
  ]);
  expect(read('hi.csv')).toMatch(/^time,Gape\n[^$]*\n0.7,0.5\n/);
});

test('refuses options that make no sense', async () => {
  const input = put('hi.tsv', TSV);
  await expect(convert([input])).rejects.toThrow(/--format/);
  await expect(convert([input, '-f', 'vmd', '--fps', '24'])).rejects.toThrow(/takes no --fps/);
  await expect(convert([input, '-f', 'dat', '--fps', 'fast'])).rejects.toThrow(/must be a number/);
  await expect(convert([input, '-f', 'dat', '--rig', 'nobody'])).rejects.toThrow(/--rig must be one of/);
});
