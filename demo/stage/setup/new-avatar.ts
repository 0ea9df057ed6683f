import { isModel } from '../faces/open-face.js';
import { listAvatars } from './avatars.js';
import { type Avatar, defaultAvatar, type Settings } from './settings.js';

export const MAX_AVATAR_MEGABYTES = 150;
const MAX_AVATARS = 30;
const MAX_NAME_LENGTH = 200;

/** `name`, or "name (2)" and so on if it is taken. A suffix such as `.png` stays at the end. */
export function freeName(name: string, taken: readonly string[]): string {
  let free = name;
  for (let count = 2; taken.includes(free); count++) free = name.replace(/(\.\w+)?$/, ` (${count})$1`);
  return free;
}

/** An avatar for new files, which are not saved yet. Pictures get their first places from their names. */
export async function describeAvatar(files: readonly File[]): Promise<Avatar> {
  const model = files.find(isModel);
  const name = model?.name ?? (files.length === 1 ? files[0].name : `${files.length} pictures`);
  const names = files.map((file) => file.name);
  const layout = model ? {} : (await import('../faces/picture-names.js')).guessLayout(names);
  return { ...defaultAvatar(), name: name.slice(-MAX_NAME_LENGTH), ...layout };
}

export function checkRoom(settings: Settings, more: number): void {
  if (listAvatars(settings).length + more <= MAX_AVATARS) return;
  throw new Error(`The Stage keeps up to ${MAX_AVATARS} avatars. Remove one first.`);
}

export function addAvatar(settings: Settings, id: string, avatar: Avatar): void {
  const taken = listAvatars(settings).flatMap(([other, { name }]) => (other === id ? [] : name));
  settings.avatars[id] = { ...avatar, name: freeName(avatar.name.slice(-MAX_NAME_LENGTH), taken), removed: false };
}
