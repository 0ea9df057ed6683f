import { planAvatar } from '../../avatars/detection/plan.js';
import { type FileInventory, readInventory } from '../../avatars/gltf/inventory.js';
import { parentsOf } from '../../avatars/gltf/nodes.js';
import { readWholeGltf, usesMeshopt, type WholeGltf, withoutMeshopt } from '../../avatars/gltf/whole-file.js';
import { isModel3, type Live2DParameters, readModel3 } from '../../avatars/live2d/model-file.js';
import { LipSyncError, messageOf, optionError, quote } from '../../core/errors.js';
import { bytesOf } from '../../io/bytes.js';
import type { RigChoice, RigReport } from '../../rigs/binding.js';
import { live2dPuppet } from './puppet.js';

export const MAX_AVATAR_BYTES = 2 ** 30;

export interface AvatarOptions {
  /** Gives a file that the avatar names: the buffers and textures of a `.gltf`, or a Live2D model's `.cdi3.json`. */
  readFile?: ((path: string) => Promise<ArrayBuffer | ArrayBufferView>) | undefined;
  /** Takes meshopt compression off, which Blender and Godot cannot import. Default false. */
  decompress?: boolean | undefined;
}

/** A character's file, for `writeTrack()` and `animateAvatar()`. */
export interface Avatar {
  readonly kind: 'glTF' | 'VRM 0.x' | 'VRM 1.0' | 'Live2D';
  /** Whether it has meshopt compression. */
  readonly compressed: boolean;
  /** How it will speak. Throws `no-mouth` if it cannot. */
  inspect(choice?: RigChoice): RigReport;
}

export interface GltfContent extends WholeGltf {
  readonly inventory: FileInventory;
}

const contents = new WeakMap<Avatar, GltfContent | Live2DParameters>();

export function contentOf(avatar: Avatar): GltfContent | Live2DParameters {
  const content = contents.get(avatar);
  if (content) return content;
  throw optionError('avatar must be the result of openAvatar(). Await it first.');
}

/** Opens a `.glb`, `.gltf` or `.vrm` of up to 1 GB, or a Live2D `.model3.json`. The bytes are not changed. */
export async function openAvatar(file: ArrayBuffer | ArrayBufferView, options: AvatarOptions = {}): Promise<Avatar> {
  const bytes = bytesOf(file);
  if (bytes.length > MAX_AVATAR_BYTES) {
    throw new LipSyncError('limit-exceeded', 'The avatar is over the limit of 1 GB. Export it with smaller textures.');
  }
  const readBeside = async (path: string) => {
    if (options.readFile) return bytesOf(await options.readFile(path));
    throw new LipSyncError('invalid-avatar', `It needs another file, ${quote(path)}. Export it as one .glb.`);
  };
  const keep = (avatar: Avatar, content: GltfContent | Live2DParameters) => {
    contents.set(avatar, content);
    return avatar;
  };
  if (isModel3(new TextDecoder().decode(bytes.subarray(0, 4096)))) {
    const model = await readModel3(bytes, readBeside);
    const inspect = (choice: RigChoice = {}) => {
      const { report } = live2dPuppet(model, choice, []);
      return { ...report, notes: [...model.notes, ...report.notes] };
    };
    return keep({ kind: 'Live2D', compressed: false, inspect }, model);
  }
  try {
    const read = await readWholeGltf(bytes, readBeside);
    const whole = options.decompress ? await withoutMeshopt(read) : read;
    parentsOf(whole.json.nodes ?? []);
    const inventory = readInventory(whole.json as never);
    const inspect = (choice: RigChoice = {}) => planAvatar(inventory, choice).report;
    return keep({ kind: inventory.kind, compressed: usesMeshopt(whole.json), inspect }, { ...whole, inventory });
  } catch (cause) {
    if (cause instanceof LipSyncError) throw cause;
    const message = `The avatar cannot be read (${messageOf(cause)}). Export it again as one .glb or .vrm.`;
    throw new LipSyncError('invalid-avatar', message, { cause });
  }
}
