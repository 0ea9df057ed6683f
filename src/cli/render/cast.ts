import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { LipSyncError, optionError } from '../../core/errors.js';
import type { RigChoice } from '../../rigs/binding.js';
import { openAvatarFile } from '../avatar-file.js';
import { accessError, checkSize, naming, statOf } from '../files.js';

const OWN_FACES = ['cartoon', 'head'];
const PICTURE = /^[^.].*\.(a?png|gif|webp|jpe?g|avif)$/i;
const MAX_PICTURES = 64;
export const MAX_FACE_BYTES = 2 ** 28;

/** Who is filmed: one of our faces, or the user's files. */
export interface Cast {
  readonly face: string;
  readonly paths: readonly string[];
  readonly notes: readonly string[];
}

export async function readCast(choice: RigChoice, avatar = 'cartoon'): Promise<Cast> {
  const found = await statOf(avatar);
  if ((choice.rig ?? choice.tuning) && (found?.isDirectory() ?? avatar === 'cartoon')) {
    throw optionError('--rig and --tuning are for 3D faces. Leave them out, or give --avatar a .vrm, a .glb or head.');
  }
  if (!found && OWN_FACES.includes(avatar)) return { face: avatar, paths: [], notes: [] };
  if (found?.isDirectory()) {
    const names = await readdir(avatar).catch((cause) => Promise.reject(accessError('read', avatar, cause)));
    const paths = names
      .filter((name) => PICTURE.test(name))
      .sort()
      .map((name) => join(avatar, name));
    if (paths.length >= 2 && paths.length <= MAX_PICTURES) return { face: 'own', paths, notes: [] };
    const cure = `A face has 2 to ${MAX_PICTURES}, such as closed.png and open.png.`;
    throw new LipSyncError('no-mouth', `${avatar} holds too ${paths.length < 2 ? 'few' : 'many'} pictures. ${cure}`);
  }
  checkSize(avatar, found?.size ?? 0, MAX_FACE_BYTES, 'Export it with smaller textures.');
  if (found && !/\.(vrm|glb|gltf)$/i.test(avatar)) {
    throw new LipSyncError(
      'invalid-avatar',
      `${avatar} cannot be drawn. Give a .vrm, a .glb, a folder of pictures, cartoon or head.`,
    );
  }
  const file = await openAvatarFile({ path: avatar });
  const { notes } = await naming(avatar, () => file.avatar.inspect(choice));
  return { face: 'own', paths: [avatar], notes: notes.map((note) => `${avatar}: ${note}`) };
}
