import { textOf, viewOf } from '../io/bytes.js';
import { refuse } from './chunks.js';

/** Bytes that are enough to tell every signature from samples. */
const HEAD_BYTES = 64;

const SIGNATURES = {
  WAV: /^(RIFF|RF64|BW64).{4}WAVE/s,
  ID3: /^ID3[^5-\xff]\0.[\0-\x7f]{4}/s,
  Ogg: /^OggS\0/,
  FLAC: /^fLaC[\0\x80]/,
  MP4: /^.{4}ftyp/s,
  WebM: /^.E\xdf\xa3.{1,8}B/s,
  AIFF: /^FORM.{4}AIF/s,
  CAF: /^caff\0/,
  'big-endian WAV': /^RIFX.{4}WAVE/s,
  text: /^(\xef\xbb\xbf)?\s*((data: ?)?\[?\s*\{\s*"[\w$@.-]+"\s*:|<(\?xml|!doctype|html|head|body|error))/i,
};

export type Content = keyof typeof SIGNATURES | 'MP3' | 'AAC' | 'unknown';

// Bit rates in steps of 8 kbit/s: MPEG-1 layer III, MPEG-1 layer II, and both layers of MPEG-2.
const BIT_RATES = [
  [0, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40],
  [0, 4, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48],
  [0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20],
];

/** The length of the MPEG audio frame whose header is at `at`, or 0 if there is none. */
export function mp3FrameLength(bytes: Uint8Array, at: number): number {
  const version = (bytes[at + 1] >> 3) & 3;
  const layer = 4 - ((bytes[at + 1] >> 1) & 3);
  if (bytes[at] !== 255 || bytes[at + 1] < 0xe0 || version === 1 || (layer !== 2 && layer !== 3)) return 0;
  const rates = bytes[at + 2];
  const bitRate = 8000 * BIT_RATES[version < 3 ? 2 : 3 - layer][rates >> 4];
  const sampleRate = [44100, 48000, 32000][(rates >> 2) & 3] / (version ? 4 - version : 4);
  const length = Math.floor(((version < 3 && layer === 3 ? 72 : 144) * bitRate) / sampleRate);
  return length ? length + ((rates >> 1) & 1) : 0;
}

function aacFrameLength(bytes: Uint8Array, at: number): number {
  if (bytes[at] !== 255 || (bytes[at + 1] & 0xf6) !== 0xf0 || (bytes[at + 2] & 60) > 48) return 0;
  const length = ((bytes[at + 3] & 3) << 11) | (bytes[at + 4] << 3) | (bytes[at + 5] >> 5);
  return length > 7 && length < 2048 ? length : 0;
}

/**
 * Whether frames follow one another from `start`; undefined while more bytes are needed.
 * One header proves nothing, as ordinary samples often look like one.
 */
export function framesFollow(
  bytes: Uint8Array,
  start: number,
  ended: boolean,
  frameLength = mp3FrameLength,
): boolean | undefined {
  for (let at = start, count = 0; count < 4; count++) {
    if (at + 6 > bytes.length) return ended ? count > 1 : undefined;
    const length = frameLength(bytes, at);
    if (!length || bytes[at + 1] !== bytes[start + 1] || (bytes[at + 2] ^ bytes[start + 2]) & 12) return false;
    at += length;
  }
  return true;
}

/** The length of the ID3 tag at the start of these bytes. */
export const tagLength = (bytes: Uint8Array): number =>
  (bytes[5] & 16 ? 20 : 10) + bytes.subarray(6, 10).reduce((size, byte) => size * 128 + byte, 0);

/** What a stream holds, by its first bytes; undefined while more are needed. */
export function sniff(bytes: Uint8Array, ended: boolean, companded: boolean): Content | undefined {
  const head = textOf(bytes, 0, HEAD_BYTES);
  // Only a whole file is looked into, as a tag can be of any length.
  if (ended && SIGNATURES.ID3.test(head) && framesFollow(bytes, tagLength(bytes), true, aacFrameLength)) return 'AAC';
  for (const [name, signature] of Object.entries(SIGNATURES)) if (signature.test(head)) return name as Content;
  if (head.length < HEAD_BYTES && !ended) return undefined;
  // Half a wave of µ-law or A-law is all printable too, so there it takes words.
  const varied = companded ? /[a-z]{3}:? [a-z]{3}/i.test(head) : new Set(head).size > 7;
  if (varied && /^[\t\n\r -~]+$/.test(head)) return 'text';
  const mp3 = framesFollow(bytes, 0, ended);
  const aac = framesFollow(bytes, 0, ended, aacFrameLength);
  if (mp3 || aac) return mp3 ? 'MP3' : 'AAC';
  return mp3 === false && aac === false ? 'unknown' : undefined;
}

/**
 * Throws if float32 was declared as pcm16 or the reverse. Returns how many bytes may be played now:
 * the silence at the start while the rest is in doubt, and Infinity once it is not.
 */
export function checkSampleType(bytes: Uint8Array, isFloat: boolean, ended: boolean): number {
  const view = viewOf(bytes);
  let silence = 0;
  let heard = 0;
  let wild = 0;
  let jumps = 0;
  for (let at = 0; at + 4 <= bytes.length && heard < 1024; at += 4) {
    const size = Math.abs(view.getFloat32(at, true));
    if (isFloat ? size < 1e-9 : size === 0) {
      if (!heard) silence = at + 4;
      continue;
    }
    heard++;
    if (!(size > 1e-20 && size < 16)) wild++;
    jumps += Math.abs(view.getInt16(at, true) - view.getInt16(at + 2, true));
  }
  if (!heard) return ended ? Infinity : silence;
  if (!isFloat && wild) return Infinity;
  if (heard < 64 && bytes.length - silence < 1024 && !ended) return silence;
  if (isFloat && wild > 3 && wild > heard / 4) {
    refuse("These are not float32 samples from -1 to 1. If they are 16-bit, set encoding: 'pcm16'.");
  }
  // Loud 16-bit samples can all pass for floats, but then each is close to its neighbour.
  if (!isFloat && heard >= 16 && jumps / heard > 6000) {
    refuse("These are 32-bit float samples, not pcm16. Set encoding: 'float32'.");
  }
  return Infinity;
}
