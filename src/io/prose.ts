import { notLoaded } from '../core/errors.js';
import { decodeText } from './text.js';

/** What editors save in, as the detector names them and as the Encoding Standard does. Others fit short lines by chance. */
const ENCODINGS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(
    'ascii utf-8 utf-16 windows-1250 windows-1251 windows-1252 iso-8859-2 koi8-r euc-jp gb18030 big5'
      .split(' ')
      .map((name) => [name, name]),
  ),
  ...{ 'utf-8-sig': 'utf-8', 'utf-16-le': 'utf-16le', 'utf-16-be': 'utf-16be', cp932: 'shift_jis', cp949: 'euc-kr' },
};
/** A line with one accent fits several encodings about as well, and Western text is by far the commonest. */
const WESTERN_ODDS = 1.7;

async function detectEncoding(bytes: Uint8Array): Promise<string> {
  const { chardet } = await import('jschardet').catch((cause) => Promise.reject(notLoaded('encoding detector', cause)));
  const guesses = chardet
    .detectAll(bytes, { includeEncodings: Object.keys(ENCODINGS), ignoreThreshold: true })
    .map(({ encoding, confidence }) => ({ label: ENCODINGS[String(encoding).toLowerCase()], confidence }));
  const odds = ({ label, confidence }: (typeof guesses)[0]) =>
    confidence * (label === 'windows-1252' ? WESTERN_ODDS : 1);
  return guesses.sort((a, b) => odds(b) - odds(a))[0].label;
}

/** Text in any language, such as a transcript. Without `encoding`, a detector of 0.7 MB is loaded to find it. */
export async function decodeProse(bytes: Uint8Array, name: string, encoding?: string): Promise<string> {
  return decodeText(bytes, name, encoding ?? (await detectEncoding(bytes)));
}
