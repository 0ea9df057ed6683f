import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';
import { fileError, optionError, quote } from '../core/errors.js';
import { bytesOf } from './bytes.js';

export const MAX_TEXT_BYTES = 64 * 1024 * 1024;

export type FileData = string | ArrayBuffer | ArrayBufferView;

/** Text in which every line ends in `\n`. A byte-order mark wins over `encoding`. `name` is for error messages. */
export function decodeText(data: FileData, name: string, encoding = 'utf-8'): string {
  const source = typeof data === 'string' ? data : bytesOf(data);
  const refuse = (problem: string) => fileError(name, undefined, `it is not ${problem}. Save it as UTF-8 text.`);
  if (source.length > MAX_TEXT_BYTES) {
    throw fileError(name, undefined, 'it is over the limit of 64 MB. Split it into parts.', 'limit-exceeded');
  }
  let text: string;
  try {
    const decode = (bytes: Uint8Array) =>
      new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true }).decode(bytes);
    text = typeof source === 'string' ? source : decode(source);
  } catch {
    throw refuse(`valid ${encoding}`);
  }
  if (text.includes('\0')) throw refuse('a text file');
  return text.replace(/^\uFEFF+/, '').replace(/\r\r?\n|\r/g, '\n');
}

/**
 * For cue and timing files, which are read without waiting, and so without the detector of `decodeProse`.
 * They are mostly digits, whose zero halves give away UTF-16 that has no mark.
 */
export function decodeCueFile(data: FileData, name: string): string {
  const zero = typeof data === 'string' ? -1 : bytesOf(data).subarray(0, 2).indexOf(0);
  try {
    return decodeText(data, name, ['utf-16be', 'utf-16le'][zero]);
  } catch {
    return decodeText(data, name, 'windows-1252');
  }
}

export function checkEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw optionError(`${quote(label)} is no encoding. Use one such as utf-8, windows-1251, shift_jis, gbk or big5.`);
  }
}
