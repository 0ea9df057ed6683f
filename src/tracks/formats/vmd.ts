import { LipSyncError } from '../../core/errors.js';
import type { TrackFormat } from '../format.js';
import { type CurveOptions, toChannelCurves } from '../frames.js';
import type { Track } from '../track.js';

const FPS = 30;
const NAME_BYTES = 15;
const KEY_BYTES = NAME_BYTES + 8;
const SIGNATURE = 'Vocaloid Motion Data 0002';
const MODEL_AT = 30;
const MORPH_COUNT_AT = 54;
/** Empty lists of camera, light, shadow and IK keys, which some loaders need. */
const TAIL_BYTES = 16;

/** The platform only decodes Shift-JIS, so each letter is searched for. Hiragana comes early in the search. */
function shiftJis(letter: string): number[] | undefined {
  if (letter < '\x80') return [letter.charCodeAt(0)];
  const decoder = new TextDecoder('shift_jis');
  const decodes = (...bytes: number[]) => decoder.decode(Uint8Array.from(bytes)) === letter;
  if (letter === '\uFFFD') return undefined;
  for (let lead = 0x81; lead <= 0xfc; lead++) {
    if (decodes(lead)) return [lead];
    for (let trail = 0x40; trail <= 0xfc; trail++) if (decodes(lead, trail)) return [lead, trail];
  }
  return undefined;
}

function encodeName(name: string): number[] {
  const bytes: number[] = [];
  for (const letter of name) {
    const encoded = shiftJis(letter);
    if (encoded && bytes.push(...encoded) <= NAME_BYTES) continue;
    const message = `A .vmd morph name is at most ${NAME_BYTES} bytes of Shift-JIS, which "${name}" is not.`;
    throw new LipSyncError('invalid-mapping', `${message} Use the "mmd" rig, or rename the channel.`);
  }
  return bytes;
}

function writeVmd(track: Track, { rig = 'mmd', tolerance, style }: CurveOptions): Uint8Array<ArrayBuffer> {
  const curves = toChannelCurves(track, { rig, tolerance, style, fps: FPS });
  const keys = curves.reduce((sum, { times }) => sum + times.length, 0);
  const bytes = new Uint8Array(MORPH_COUNT_AT + 4 + keys * KEY_BYTES + TAIL_BYTES);
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode(SIGNATURE));
  bytes.set(encodeName('lipstream'), MODEL_AT);
  view.setUint32(MORPH_COUNT_AT, keys, true);
  let at = MORPH_COUNT_AT + 4;
  for (const { name, times, values } of curves) {
    const encoded = encodeName(name);
    for (let i = 0; i < times.length; i++, at += KEY_BYTES) {
      bytes.set(encoded, at);
      view.setUint32(at + NAME_BYTES, Math.round(times[i] * FPS), true);
      view.setFloat32(at + NAME_BYTES + 4, values[i], true);
    }
  }
  return bytes;
}

export const vmd: TrackFormat = {
  label: 'MMD motion',
  suffix: '.vmd',
  mimeType: 'application/octet-stream',
  options: ['rig', 'style', 'tolerance'],
  write: writeVmd,
};
