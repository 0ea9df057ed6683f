import { readTranscript } from 'lipstream/bake';
import { describe, expect, it } from 'vitest';
import { fixture } from '../audio/wav-files.js';
import { project } from '../cli/command.js';

const hex = (digits) => Buffer.from(digits, 'hex');
const RUSSIAN = hex('cff0e8e2e5f22c20ece8f0');

describe('a transcript', () => {
  const text = 'Café au lait,\nplease';
  it.each([
    ['UTF-8 with a mark and CRLF', Buffer.from(`\uFEFF${text.replace('\n', '\r\n')}`)],
    ['UTF-16 with a mark', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['big-endian UTF-16 with a mark', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['big-endian UTF-16 without one', Buffer.from(text, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from(text, 'latin1')],
    [
      'SubRip',
      Buffer.from('1\n00:00:00,100 --> 00:00:01,000\nCafé au lait,\n\n2\n00:00:01,000 --> 00:00:02,000\nplease\n'),
    ],
    ['WebVTT', Buffer.from(`WEBVTT\n\nNOTE unsaid\n\nintro\n00:00.100 --> 00:01.000 line:0\n${text}\n`)],
  ])('is read from %s', async (_, bytes) => {
    expect(await readTranscript(bytes)).toBe(text);
  });

  it.each([
    ['Привет, мир', RUSSIAN],
    ['Dzień dobry, proszę', hex('447a6965f120646f6272792c2070726f737aea')],
    ['こんにちは', hex('82b182f182c982bf82cd')],
    ['你好，世界', hex('c4e3bac3a3accac0bde7')],
    ['今天天氣很好', hex('a4b5a4d1a4d1aef0abdca66e')],
    ['안녕하세요', hex('bec8b3e7c7cfbcbcbfe4')],
    ['It’s a “bomb”…', Buffer.from('It\x92s a \x93bomb\x94\x85', 'latin1')],
    ...['Mañana será otro día', 'naïve café', 'På gensyn, søde ven', '£5 please', 'Grüß Gott', 'ça va, très bien'].map(
      (line) => [line, Buffer.from(line, 'latin1')],
    ),
    ['', Buffer.alloc(0)],
  ])('"%s" is read from its own encoding', async (line, bytes) => {
    expect(await readTranscript(bytes)).toBe(line);
  });

  it.each([
    [Buffer.from([80, 75, 3, 4, 0, 0]), {}, /line.txt: it is not a text file/],
    [Buffer.alloc(2 ** 22 + 1, 'a'), {}, /line.txt: it is over the limit of 4 MB/],
    [RUSSIAN, { encoding: 'utf-8' }, /line.txt: it is not valid utf-8/],
    [RUSSIAN, { encoding: 'klingon' }, /"klingon" is no encoding/],
  ])('is refused when it is of no use, case %#', async (bytes, options, cause) => {
    await expect(readTranscript(bytes, { name: 'line.txt', ...options })).rejects.toThrow(cause);
  });

  it('reaches the command, where --encoding settles a doubt', async () => {
    const { run } = project({ 'a.wav': fixture('a-bomb.wav'), 'a.txt': RUSSIAN });
    expect((await run('bake a.wav -f words -o -')).stdout).toMatch(/ Привет,\n.* мир\n$/);
    expect((await run('bake a.wav -f words -o - --encoding koi8-r')).stdout).toMatch(/ оПХБЕР,\n/);
  });
});
