import { createStore, get, set } from 'idb-keyval';
import { messageOf, notify } from '../../shared/notice.js';
import { defaultSettings, type Settings } from './settings.js';
import { readSetup, writeSettings } from './setup.js';

const NAME = 'lipstream.stage';
const AVATAR = 'avatar';

function loadSettings(): Settings {
  try {
    const text = localStorage.getItem(NAME);
    if (text === null) return defaultSettings();
    const { settings, warning } = readSetup(text, 'Your saved setup');
    if (warning) notify(warning, 'warning');
    return settings;
  } catch (error) {
    notify(`${messageOf(error)} The Stage starts with its default settings.`, 'warning');
    return defaultSettings();
  }
}

/** The Stage's settings, saved in this browser on every change. */
export class Store {
  settings = loadSettings();
  readonly #listeners: ((settings: Settings) => void)[] = [];
  #warned = false;

  /** Calls `listener` now and after each change. */
  watch(listener: (settings: Settings) => void): void {
    this.#listeners.push(listener);
    listener(this.settings);
  }

  change(edit: (settings: Settings) => void): void {
    edit(this.settings);
    try {
      localStorage.setItem(NAME, writeSettings(this.settings));
    } catch {
      if (!this.#warned) notify('This browser will not save your settings. Export them to keep them.', 'warning');
      this.#warned = true;
    }
    for (const listener of this.#listeners) listener(this.settings);
  }
}

const database = createStore(NAME, AVATAR);
/** Where storage is forbidden, opening it throws at once. */
const avatars: typeof database = async (mode, act) => database(mode, act);

export async function loadAvatar(): Promise<File[]> {
  const files = await get(AVATAR, avatars).catch(() => []);
  return Array.isArray(files) ? files.filter((file) => file instanceof File) : [];
}

export async function saveAvatar(files: readonly File[]): Promise<void> {
  await set(AVATAR, files, avatars).catch(() =>
    notify('This browser will not save your avatar, so a reload loses it. Export your setup to keep it.', 'warning'),
  );
}
