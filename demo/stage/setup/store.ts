import mergePatch from 'json-merge-patch';
import type { Keeper } from './keeper.js';
import type { Avatar, Settings } from './settings.js';

export const newId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');

/** The setup, saved on every change, and in step with other pages. */
export class Store {
  settings: Settings;
  readonly #keeper: Keeper;
  readonly #listeners: ((settings: Settings) => void)[] = [];

  constructor(keeper: Keeper) {
    this.#keeper = keeper;
    this.settings = keeper.settings;
    keeper.onChange = (settings) => mergePatch.generate(this.settings, settings) && this.#set(settings);
  }

  /** Calls `listener` now and after each change. */
  watch(listener: (settings: Settings) => void): void {
    this.#listeners.push(listener);
    listener(this.settings);
  }

  change(edit: (settings: Settings) => void): void {
    const settings = structuredClone(this.settings);
    edit(settings);
    const patch = mergePatch.generate(this.settings, settings);
    if (!patch) return;
    this.#keeper.save(patch);
    this.#set(settings);
  }

  /** Saves files for an avatar, and gives their ids by name. */
  async addFiles(files: readonly File[]): Promise<Avatar['files']> {
    const ids = Object.fromEntries(files.map(({ name }) => [name, newId()]));
    await Promise.all(files.map((file) => this.#keeper.addFile(ids[file.name], file)));
    return ids;
  }

  filesOf(avatar: Avatar | undefined): Promise<File[]> {
    const files = Object.entries(avatar?.files ?? {}).map(async ([name, id]) => {
      const content = await this.#keeper.getFile(id);
      if (!content) throw new Error(`“${name}” is no longer saved here. Drop it on the Stage again.`);
      return new File([content], name);
    });
    return Promise.all(files);
  }

  #set(settings: Settings): void {
    this.settings = settings;
    for (const listener of this.#listeners) listener(this.settings);
  }
}
