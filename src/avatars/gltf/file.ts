import { LipSyncError, messageOf } from '../../core/errors.js';

/** A file that is read in parts, since an avatar's meshes and textures are not needed. */
export interface FileParts {
  readonly size: number;
  read(start: number, length: number): Promise<Uint8Array>;
}

const MAX_JSON_BYTES = 256 << 20;
const HEADER_BYTES = 20;
const EXPORT_AGAIN = 'Export the avatar again as .glb, .gltf or .vrm.';

function refuse(message: string, cause?: unknown): never {
  throw new LipSyncError('invalid-avatar', message, { cause });
}

async function readJson(file: FileParts, start: number, length: number): Promise<object> {
  if (length > MAX_JSON_BYTES) {
    throw new LipSyncError('limit-exceeded', 'Its JSON is over 256 MiB. Export the avatar as .glb instead.');
  }
  let json: { asset?: { version?: unknown } } | null;
  try {
    // Some exporters pad with zeros where the format asks for spaces.
    json = JSON.parse(new TextDecoder().decode(await file.read(start, length)).replaceAll('\0', ' '));
  } catch (cause) {
    refuse(`Its JSON, from byte ${start}, is damaged or cut off (${messageOf(cause)}). ${EXPORT_AGAIN}`, cause);
  }
  if (!json?.asset) refuse(`This JSON is not glTF: it has no "asset". ${EXPORT_AGAIN}`);
  if (!String(json.asset.version).startsWith('2')) refuse(`This is glTF ${json.asset.version}. Export it as glTF 2.0.`);
  return json;
}

/** The JSON of a .glb, .vrm or .gltf file. */
export async function readGltf(file: FileParts): Promise<object> {
  const head = await file.read(0, Math.min(file.size, 256));
  const opening = new TextDecoder().decode(head);
  const cutOff = (wanted: string) =>
    refuse(`The file is cut off at byte ${file.size} of ${wanted}. Download or export it again.`);
  if (file.size === 0) refuse('The file is empty. Download or export it again.');
  if (opening.trimStart().startsWith('{')) return readJson(file, 0, file.size);
  if (opening.startsWith('version https://git-lfs')) refuse('This is a Git LFS pointer. Run "git lfs pull" first.');
  if (opening.startsWith('PK')) refuse('This is a zip archive. Unpack it and pass the .vrm or .glb inside.');
  if (!opening.startsWith('glTF')) refuse(`This is not glTF: byte 0 starts neither "glTF" nor JSON. ${EXPORT_AGAIN}`);
  if (file.size < HEADER_BYTES) cutOff(`a ${HEADER_BYTES}-byte header`);

  const view = new DataView(head.buffer, head.byteOffset);
  const [version, total, jsonBytes, chunkType] = [4, 8, 12, 16].map((at) => view.getUint32(at, true));
  if (version !== 2) refuse(`This is binary glTF version ${version}. Export it as glTF 2.0.`);
  if (total > file.size) cutOff(String(total));
  if (chunkType !== 0x4e4f534a || HEADER_BYTES + jsonBytes > total) {
    refuse(`The chunk at byte 12 is not whole JSON. ${EXPORT_AGAIN}`);
  }
  return readJson(file, HEADER_BYTES, jsonBytes);
}
