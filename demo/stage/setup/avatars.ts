import type { Avatar, Settings } from './settings.js';

/** The user's avatars with their ids, less the one that waits for an undo. */
export const listAvatars = ({ avatars }: Settings): [id: string, avatar: Avatar][] =>
  Object.entries(avatars).filter(([, { removed, files }]) => !removed && Object.keys(files).length > 0);

/** The avatar waits for an undo until the next one is removed. */
export function removeAvatar(settings: Settings, id: string): void {
  for (const [other, { removed }] of Object.entries(settings.avatars)) if (removed) delete settings.avatars[other];
  settings.avatars[id].removed = true;
  if (settings.avatar === id) Object.assign(settings, { face: 'cartoon', avatar: '' });
}
