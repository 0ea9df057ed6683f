import { createStore, del, delMany, get, set } from 'idb-keyval';
import mergePatch from 'json-merge-patch';
import { messageOf, notify } from '../../shared/notice.js';
import { readDocument, writeSettings } from './document.js';
import type { Keeper } from './keeper.js';
import { defaultSettings, type Settings } from './settings.js';

const NAME = 'lipstream.stage';
const AVATAR = 'avatar';

const database = createStore(NAME, AVATAR);
/** Where storage is forbidden, opening it throws at once. */
const files: typeof database = async (mode, act) => database(mode, act);

function load(): { settings: Settings; warning?: string | undefined } {
  try {
    const text = localStorage.getItem(NAME);
    return text === null ? { settings: defaultSettings() } : readDocument(text, 'Your saved setup');
  } catch (error) {
    return { settings: defaultSettings(), warning: `${messageOf(error)} The Stage starts with its default settings.` };
  }
}

const fileIdsIn = ({ avatars }: Settings) => Object.values(avatars).flatMap((avatar) => Object.values(avatar.files));

/** Keeps the setup in this browser, in step between its tabs. */
export class BrowserKeeper implements Keeper {
  readonly settings: Settings;
  readonly warning: string | undefined;
  onChange = (_: Settings) => {};
  /** Files that the browser would not save. */
  readonly #unsaved = new Map<string, Blob>();
  /** The changes that it would not save. */
  readonly #pending: object[] = [];

  constructor() {
    ({ settings: this.settings, warning: this.warning } = load());
    const catchUp = () => this.onChange(this.#withPending(load().settings));
    addEventListener('storage', ({ key }) => key === NAME && catchUp());
    addEventListener('pageshow', ({ persisted }) => persisted && catchUp());
  }

  save(patch: object): void {
    const { settings } = load();
    const before = fileIdsIn(settings);
    this.#pending.push(patch);
    const after = this.#withPending(settings);
    try {
      localStorage.setItem(NAME, writeSettings(after));
    } catch {
      const problem = 'This browser will not save your settings. Export them to keep them.';
      if (this.#pending.length === 1) notify(problem, 'warning');
      return;
    }
    this.#pending.length = 0;
    const kept = JSON.stringify(after.avatars);
    const dropped = before.filter((id) => !kept.includes(id));
    if (dropped.length > 0) delMany(dropped, files).catch(() => {});
  }

  async addFile(id: string, content: Blob): Promise<void> {
    await set(id, content, files).catch(() => {
      this.#unsaved.set(id, content);
      notify('This browser will not save your avatar, so a reload loses it. Export your setup to keep it.', 'warning');
    });
  }

  async getFile(id: string): Promise<Blob | undefined> {
    return this.#unsaved.get(id) ?? get(id, files).catch(() => undefined);
  }

  /** Hands over the one avatar that 0.1.0 kept, and forgets it once it is saved anew. */
  async takeOldAvatar(keep: (avatar: File[]) => Promise<void>): Promise<void> {
    const old = await get(AVATAR, files).catch(() => undefined);
    if (!Array.isArray(old) || old.length === 0) return;
    await keep(old);
    if (this.#unsaved.size === 0 && this.#pending.length === 0) await del(AVATAR, files);
  }

  #withPending(settings: Settings): Settings {
    return this.#pending.reduce((sum, patch) => mergePatch.apply(sum, patch), settings) as Settings;
  }
}
