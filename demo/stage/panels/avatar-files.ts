// Avatars on their way into the Stage's collection and out of it. None ever takes the place of another.

import mergePatch from 'json-merge-patch';
import { MEGABYTE } from '../../shared/files.js';
import { notify } from '../../shared/notice.js';
import { listAvatars } from '../setup/avatars.js';
import { addAvatar, checkRoom, describeAvatar, freeName, MAX_AVATAR_MEGABYTES } from '../setup/new-avatar.js';
import type { Avatar } from '../setup/settings.js';
import { readSetupFile, writeSetup } from '../setup/setup.js';
import { newId, type Store } from '../setup/store.js';
import type { FacePanel } from './face-panel.js';

const megabytesOf = (files: readonly File[]) => Math.ceil(files.reduce((sum, { size }) => sum + size, 0) / MEGABYTE);

/** Copies, since a file from the disk stops being readable once it is moved or edited. No two get the same name. */
export function copyFiles(dropped: readonly File[], present: readonly File[] = []): Promise<File[]> {
  const megabytes = megabytesOf([...present, ...dropped]);
  if (megabytes > MAX_AVATAR_MEGABYTES) {
    throw new Error(
      `That avatar is ${megabytes} MB, and the limit is ${MAX_AVATAR_MEGABYTES} MB. Use smaller textures.`,
    );
  }
  const names = present.map(({ name }) => name);
  const copies = dropped.map(async (file) => {
    const name = freeName(file.name, names);
    names.push(name);
    return new File([await file.arrayBuffer()], name);
  });
  return Promise.all(copies);
}

/** Adds an avatar and shows it. A model that was exported again under the same name starts with the old one's tuning. */
export async function adoptAvatar(store: Store, faces: FacePanel, dropped: readonly File[]): Promise<void> {
  checkRoom(store.settings, 1);
  const files = await copyFiles(dropped);
  const [id, avatar] = [newId(), await describeAvatar(files)];
  const earlier = listAvatars(store.settings).findLast(([, other]) => avatar.name in other.files);
  if (earlier) avatar.tuning = { ...earlier[1].tuning };
  await faces.choose(
    (settings) => {
      addAvatar(settings, id, avatar);
      Object.assign(settings, { face: 'own', avatar: id });
    },
    files,
    async () => {
      avatar.files = await store.addFiles(files);
    },
  );
}

/** Saves the avatar that 0.1.0 kept in this browser. Its id is fixed, as two tabs may do this at once. */
export async function keepOldAvatar(store: Store, files: readonly File[]): Promise<void> {
  const id = 'first';
  if (id in store.settings.avatars) return;
  const avatar = { ...(await describeAvatar(files)), files: await store.addFiles(files) };
  store.change((settings) => {
    addAvatar(settings, id, { ...avatar, tuning: { ...settings.tuning.own } });
    settings.avatar = id;
  });
}

/** Takes a setup's settings, and adds its avatars to the user's. */
export async function importSetup(store: Store, faces: FacePanel, file: File): Promise<void> {
  const setup = await readSetupFile(file);
  const { avatars: described, avatar: chosen, vtube, vmc, ...plain } = setup.settings;
  const filesById = { ...setup.otherAvatars, ...(setup.avatar.length > 0 && { [chosen]: setup.avatar }) };
  const ids: Record<string, string> = {};
  const fresh: [id: string, avatar: Avatar, files: File[]][] = [];
  for (const [id, files] of Object.entries(filesById)) {
    const avatar = described[id] ?? { ...(await describeAvatar(files)), tuning: { ...plain.tuning.own } };
    const present = store.settings.avatars[id];
    ids[id] = present && !mergePatch.generate(present, avatar) ? id : newId();
    if (ids[id] !== id) fresh.push([ids[id], avatar, files]);
  }
  checkRoom(store.settings, fresh.length);
  await faces.choose(
    (settings) => {
      // A file does not get to open connections.
      const links = { vtube: { ...vtube, on: false }, vmc: { ...vmc, on: false } };
      Object.assign(settings, structuredClone(plain), links, { avatar: ids[chosen] ?? settings.avatar });
      for (const [id, avatar] of fresh) addAvatar(settings, id, avatar);
    },
    filesById[chosen],
    async () => {
      for (const [, avatar, files] of fresh) avatar.files = await store.addFiles(files);
    },
  );
  notify(setup.warning ?? 'Your setup was imported.', setup.warning ? 'warning' : 'info');
}

/** The settings and every avatar, or only the one in use if all of them would be too much to import. */
export async function exportSetup(store: Store): Promise<string> {
  const { settings } = store;
  const loads = listAvatars(settings).map(async ([id, avatar]) => [id, await store.filesOf(avatar)] as const);
  let all = await Promise.all(loads);
  if (megabytesOf(all.flatMap(([, files]) => files)) > MAX_AVATAR_MEGABYTES) {
    all = all.filter(([id]) => id === settings.avatar);
    const cause = `Your avatars come to over ${MAX_AVATAR_MEGABYTES} MB, so the file holds only the one chosen last.`;
    notify(`${cause} Choose each of the others and export again.`, 'warning');
  }
  const { [settings.avatar]: chosen = [], ...others } = Object.fromEntries(all);
  const avatars = Object.fromEntries(all.map(([id]) => [id, settings.avatars[id]]));
  return writeSetup({ ...settings, avatars }, chosen, others);
}
