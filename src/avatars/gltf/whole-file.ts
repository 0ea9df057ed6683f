import { LipSyncError, notLoaded, quote } from '../../core/errors.js';
import { textOf, viewOf } from '../../io/bytes.js';
import { readGltf } from './file.js';
import { GlbWriter } from './glb-writer.js';
import type { BufferView, ByteRange, GltfJson } from './json.js';

const MESHOPT = ['EXT_meshopt_compression', 'KHR_meshopt_compression'];
const IMAGE_TYPES = { png: /^.PNG/s, jpeg: /^\xff\xd8/, webp: /^RIFF.{4}WEBP/s, ktx2: /^.KTX 20/s, avif: /^.{4}ftyp/s };

/** Gives the bytes of a file that the avatar names, by its path from the avatar's folder. */
export type ReadBeside = (path: string) => Promise<Uint8Array>;

/** A document with all of its data in its first buffer. */
export interface WholeGltf {
  readonly json: GltfJson;
  readonly binary: Uint8Array;
}

function damaged(what: string): never {
  throw new LipSyncError('invalid-avatar', `${what} Download or export the avatar again.`);
}

function binaryChunk(file: Uint8Array): Uint8Array | undefined {
  if (textOf(file, 0, 4) !== 'glTF') return undefined;
  const at = 20 + viewOf(file).getUint32(12, true);
  if (textOf(file, at + 4, 4) !== 'BIN\0') return undefined;
  return file.subarray(at + 8, at + 8 + viewOf(file).getUint32(at, true));
}

const meshoptOf = ({ extensions }: BufferView) => MESHOPT.map((name) => extensions?.[name]).find(Boolean);

export const usesMeshopt = ({ bufferViews = [] }: GltfJson): boolean => bufferViews.some(meshoptOf);

async function load(uri: string, readBeside: ReadBeside): Promise<Uint8Array> {
  if (!uri.startsWith('data:')) return readBeside(decodeURIComponent(uri.replace(/%(?![\da-f]{2})/gi, '%25')));
  return Uint8Array.from(atob(uri.slice(uri.indexOf(',') + 1)), (letter) => letter.charCodeAt(0));
}

/** Reads a .glb, .vrm or .gltf, and takes in the buffers and pictures that it names. */
export async function readWholeGltf(file: Uint8Array, readBeside: ReadBeside): Promise<WholeGltf> {
  const read = async (start: number, length: number) => file.subarray(start, start + length);
  const glb = new GlbWriter((await readGltf({ size: file.length, read })) as GltfJson);
  const { json } = glb;
  // Compressed views name a buffer that has no bytes, and is there only to be decoded into.
  const buffers: GltfJson['buffers'] = [{ byteLength: 0 }];
  const moves: { buffer: number; at: number; size?: number }[] = [];
  for (const [index, buffer] of (json.buffers ?? []).entries()) {
    const bytes = buffer.uri ? await load(buffer.uri, readBeside) : index === 0 ? binaryChunk(file) : undefined;
    if (bytes) moves.push({ buffer: 0, at: glb.addBytes(bytes), size: bytes.length });
    else moves.push({ buffer: buffers.push(buffer) - 1, at: 0 });
  }
  const move = (range: ByteRange, needsBytes: boolean) => {
    const { buffer, at, size = needsBytes ? 0 : Infinity } = moves[range.buffer] ?? { size: 0 };
    if (!((range.byteOffset ?? 0) + range.byteLength <= size)) damaged('Some of its data is missing or cut off.');
    Object.assign(range, { buffer }, at > 0 && { byteOffset: at + (range.byteOffset ?? 0) });
  };
  for (const view of json.bufferViews ?? []) {
    const compressed = meshoptOf(view);
    move(view, !compressed);
    if (compressed) move(compressed, true);
  }
  json.buffers = buffers;
  for (const image of json.images ?? []) {
    if (!image.uri || image.uri.startsWith('data:')) continue;
    const bytes = await load(image.uri, readBeside);
    const [type] =
      Object.entries(IMAGE_TYPES).find(([, signature]) => signature.test(textOf(bytes, 0, 12))) ??
      damaged(`Its texture ${quote(image.uri)} is not a picture.`);
    Object.assign(image, { uri: undefined, mimeType: `image/${type}`, bufferView: glb.addView(bytes) });
  }
  return { json, binary: glb.binary() };
}

/** The same document without meshopt compression, which several importers refuse. */
export async function withoutMeshopt(whole: WholeGltf): Promise<WholeGltf> {
  if (!usesMeshopt(whole.json)) return whole;
  const { MeshoptDecoder } = await import('meshoptimizer/decoder').catch((cause) =>
    Promise.reject(notLoaded('meshopt decoder', cause)),
  );
  await MeshoptDecoder.ready;
  const glb = new GlbWriter(whole.json);
  const { json } = glb;
  for (const view of json.bufferViews ?? []) {
    const compressed = meshoptOf(view);
    const { byteOffset = 0, byteLength } = compressed ?? view;
    let bytes = whole.binary.subarray(byteOffset, byteOffset + byteLength);
    if (compressed) {
      const { count, byteStride, mode, filter } = compressed;
      const source = bytes;
      bytes = new Uint8Array(count * byteStride);
      MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, source, mode, filter);
      for (const name of MESHOPT) delete view.extensions?.[name];
    }
    Object.assign(view, { buffer: 0, byteOffset: glb.addBytes(bytes) });
  }
  json.buffers = [];
  for (const list of ['extensionsUsed', 'extensionsRequired'] as const) {
    const others = json[list]?.filter((name) => !MESHOPT.includes(name));
    json[list] = others?.length ? others : undefined;
  }
  return { json, binary: glb.binary() };
}
