import { dirname, isAbsolute, join, relative } from 'node:path';
import { LipSyncError, quote } from '../core/errors.js';
import { type Avatar, MAX_AVATAR_BYTES, openAvatar } from '../tracks/puppets/avatar.js';
import { naming, readInput } from './files.js';
import { hashOf } from './replacing.js';

export interface AvatarFile {
  readonly avatar: Avatar;
  /** The file, and those beside it that it names. */
  readonly paths: readonly string[];
  readonly hash: string;
}

/** What a thread needs to open the avatar for itself. */
export interface AvatarSource {
  readonly path: string;
  readonly decompress?: boolean | undefined;
}

export async function openAvatarFile({ path, decompress }: AvatarSource): Promise<AvatarFile> {
  const paths: string[] = [];
  const hashes = [String(decompress)];
  const read = async (file: string) => {
    const bytes = await readInput(file, MAX_AVATAR_BYTES, 'Export it with smaller textures.');
    paths.push(file);
    hashes.push(hashOf(bytes));
    return bytes;
  };
  // What an avatar names ends up in the output, so a downloaded one must not reach the rest of the disk.
  const readFile = async (name: string) => {
    const file = join(dirname(path), name);
    if (!/^[a-z]+:/i.test(name) && !isAbsolute(name) && !/^\.\.([/\\]|$)/.test(relative(dirname(path), file)))
      return read(file);
    throw new LipSyncError(
      'invalid-avatar',
      `It needs ${quote(name)}, from outside its folder. Export it as one .glb.`,
    );
  };
  const bytes = await read(path);
  const avatar = await naming(path, () => openAvatar(bytes, { readFile, decompress }));
  return { avatar, paths, hash: hashes.join() };
}
