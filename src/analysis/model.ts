import { LipSyncError } from '../core/errors.js';
import { SOUND_COUNT, VISEME_COUNT } from '../core/visemes.js';
import { HEAD_DELAYS, INPUTS } from './evidence.js';

export interface Layer {
  readonly rows: number;
  readonly columns: number;
  /** As `Operations.dense` reads it. */
  readonly bytes: Uint8Array;
}

/** Plain data, so that it crosses threads. */
export interface Model {
  readonly checksum: number;
  readonly width: number;
  readonly phones: number;
  /** Outputs of each head. Version 1 has the visemes alone. */
  readonly sounds: number;
  /** The front layer, two LSTM layers, the viseme heads and the phone head. */
  readonly layers: readonly Layer[];
}

const MAGIC = 0x5350494c; // "LIPS"
const VERSION = 2;
const HEADER = 16;
const SHAPE = 16;
/** What fits in the kernel's heap. */
const MAX_BYTES = 700_000;

function damaged(cause: string): never {
  const message = `The model ${cause}. Use this release's lipstream/model.bin, or leave out the model option.`;
  throw new LipSyncError('invalid-model', message);
}

function adler32(bytes: Uint8Array): number {
  let low = 1;
  let high = 0;
  for (let i = 0; i < bytes.length; low %= 65521, high %= 65521) {
    for (const end = Math.min(bytes.length, i + 2048); i < end; i++) {
      low += bytes[i];
      high += low;
    }
  }
  return high * 65536 + low;
}

/** From the file's order, row by row, to the kernel's. */
function tile(source: Uint8Array, rows: number, columns: number): Uint8Array {
  const bytes = new Uint8Array(((rows + 7) & ~7) * (8 + columns));
  for (let row = 0, from = 8 * rows; row < rows; row++) {
    const start = (row & ~7) * (8 + columns);
    for (let i = 0; i < 8; i++)
      bytes[start + 4 * (row & 7) + 8 * (i & 4) + (i & 3)] = source[4 * row + rows * (i & 4) + (i & 3)];
    const high = (row >> 2) & 1;
    const first = start + 64 + 16 * (row & 3) + high;
    const offset = high ? 0 : 128;
    for (let column = 0; column < columns; column++)
      bytes[first + 8 * (column & ~7) + 2 * (column & 7)] = source[from++] + offset;
  }
  return bytes;
}

/** Checks a model file, whose layout docs/training.md gives, and arranges it for the kernel. */
export function parseModel(file: Uint8Array): Model {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  if (file.length < HEADER + SHAPE || view.getUint32(0, true) !== MAGIC) damaged('is not a lipstream model file');
  const [version, length, checksum] = [4, 8, 12].map((at) => view.getUint32(at, true));
  if (version < 1 || version > VERSION)
    damaged(`has format version ${version}, and this release reads 1 to ${VERSION}`);
  if (length > MAX_BYTES) damaged(`is larger than ${MAX_BYTES} bytes`);
  if (length !== file.length - HEADER || checksum !== adler32(file.subarray(HEADER))) damaged('is cut off or damaged');

  const [inputs, width, phones, heads] = [16, 18, 20, 22].map((at) => view.getUint16(at, true));
  const sameHeads = heads === HEAD_DELAYS.length && HEAD_DELAYS.every((delay, k) => file[24 + k] === delay);
  if (inputs !== INPUTS || width % 8 !== 0 || !sameHeads) damaged('has another shape than this release runs');

  const sounds = version === 1 ? VISEME_COUNT : SOUND_COUNT;
  let at = HEADER + SHAPE;
  const layer = (outputs: number, columns: number): Layer => {
    const rows = (outputs + 3) & ~3;
    const source = file.subarray(at, at + rows * (8 + columns));
    if (source.length < rows * (8 + columns)) damaged('is shorter than its shape needs');
    at += source.length;
    return { rows, columns, bytes: tile(source, rows, columns) };
  };
  const layers = [
    layer(width, inputs),
    layer(4 * width, 2 * width),
    layer(4 * width, 2 * width),
    layer(heads * sounds, width),
    layer(phones, width),
  ];
  return { checksum, width, phones, sounds, layers };
}
