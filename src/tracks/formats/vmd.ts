import { LipSyncError } from '../../core/errors.js';
import type { TrackFormat } from '../format.js';
import { type CurveOptions, toChannelCurves } from '../frames.js';
import { choosePuppet } from '../puppets/choose.js';
import { turnKeys } from '../puppets/keys.js';
import type { Track } from '../track.js';

const FPS = 30;
const NAME_BYTES = 15;
const KEY_BYTES = NAME_BYTES + 8;
const SIGNATURE = 'Vocaloid Motion Data 0002';
const MODEL_AT = 30;
const BONE_COUNT_AT = 50;
/** The control points of a straight line for each of a bone's four curves, then the same shifted three times. */
const LINEAR = Uint8Array.from({ length: 64 }, (_, i) => [20, 107, 0][((i % 16) + (i >> 4)) >> 3]);
const BONE_KEY_BYTES = NAME_BYTES + 32 + LINEAR.length;
const BONES = { head: '頭', gaze: '両目' } as const;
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

function writeVmd(track: Track, given: CurveOptions): Uint8Array<ArrayBuffer> {
  const options = { ...given, fps: FPS };
  const curves = toChannelCurves(track, choosePuppet('mmd', options), options);
  const bones = (['head', 'gaze'] as const).flatMap((layer) => {
    const keys = turnKeys(track, layer, options);
    return keys ? { name: encodeName(BONES[layer]), ...keys } : [];
  });
  const [morphKeys, boneKeys] = [curves, bones].map((list) => list.flatMap(({ times }) => [...times]).length);
  const bytes = new Uint8Array(BONE_COUNT_AT + 8 + boneKeys * BONE_KEY_BYTES + morphKeys * KEY_BYTES + TAIL_BYTES);
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode(SIGNATURE));
  bytes.set(encodeName('lipstream'), MODEL_AT);
  view.setUint32(BONE_COUNT_AT, boneKeys, true);
  let at = BONE_COUNT_AT + 4;
  for (const { name, times, values } of bones) {
    for (let i = 0; i < times.length; i++, at += BONE_KEY_BYTES) {
      bytes.set(name, at);
      view.setUint32(at + NAME_BYTES, Math.round(times[i] * FPS), true);
      // MMD's space is glTF's with Z mirrored.
      for (let q = 0; q < 4; q++)
        view.setFloat32(at + NAME_BYTES + 16 + 4 * q, values[4 * i + q] * (q < 2 ? -1 : 1), true);
      bytes.set(LINEAR, at + NAME_BYTES + 32);
    }
  }
  view.setUint32(at, morphKeys, true);
  at += 4;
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
  options: ['rig', 'style', 'tolerance', 'tuning', 'avatar', 'perform'],
  write: writeVmd,
};
