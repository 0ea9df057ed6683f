import { existsSync } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import mergePatch from 'json-merge-patch';
import { LipSyncError, messageOf } from '../../core/errors.js';
import { parseMessage } from '../../io/json.js';
import { accessError, writeAtomically } from '../files.js';

/** The pages own the meaning of the settings. The server reads only these. */
export interface Settings {
  emotion?: unknown;
  voice?: { baseUrl?: unknown; model?: unknown; serverVoice?: unknown };
  avatars?: unknown;
}

const FORMAT = 'lipstream.stage';
const VERSION = 1;

/** The ids of an avatar's files. */
export const FILE_ID = /\b[\da-f]{32}\b/g;

const fileIdsIn = ({ avatars }: Settings): string[] => JSON.stringify(avatars ?? {}).match(FILE_ID) ?? [];

/** The settings and the avatars' files, in a folder. */
export class SavedSetup {
  settings: Settings = {};
  /** Why the settings are not on the disk, while they are not. */
  problem: string | undefined;
  onChange = () => {};
  readonly #folder: string;
  readonly #path: string;
  readonly #warn: (message: string) => void;
  #saving: Promise<void> = Promise.resolve();
  #isDue = false;
  #savedIds: string[] = [];

  constructor(folder: string, warn: (message: string) => void) {
    this.#folder = folder;
    this.#path = join(folder, 'setup.json');
    this.#warn = warn;
  }

  async load(): Promise<void> {
    if (!existsSync(this.#path)) return;
    const failed = (cause: unknown) => Promise.reject(accessError('read', this.#path, cause));
    const saved = parseMessage((await readFile(this.#path, 'utf8').catch(failed)).trim());
    if (Number(saved?.version) > VERSION) {
      throw new LipSyncError('unsupported-version', `${this.#path} is from a newer lipstream. Update, or use --data.`);
    }
    if (saved?.format === FORMAT && saved.settings?.constructor === Object) {
      this.settings = saved.settings;
      this.#savedIds = fileIdsIn(this.settings);
      return;
    }
    const aside = join(this.#folder, `setup-damaged-${Date.now()}.json`);
    await rename(this.#path, aside).catch(failed);
    this.#warn(`The saved setup is damaged, so the studio starts afresh. The old one is now ${aside}.`);
  }

  /** Takes a JSON merge patch, so that a change leaves alone what another page has changed meanwhile. */
  change(patch: Settings): void {
    this.settings = mergePatch.apply(this.settings, patch);
    if (!this.#isDue) this.#saving = this.#saving.then(() => this.#save());
    this.#isDue = true;
    this.onChange();
  }

  pathOf(fileId: string): string {
    return join(this.#folder, 'files', fileId);
  }

  async addFile(fileId: string, content: AsyncIterable<Buffer>): Promise<void> {
    await writeAtomically(this.pathOf(fileId), await buffer(content));
  }

  /** Resolves when every change so far has been written. */
  saved(): Promise<void> {
    return this.#saving;
  }

  async #save(): Promise<void> {
    this.#isDue = false;
    const before = this.problem;
    const ids = fileIdsIn(this.settings);
    try {
      await writeAtomically(this.#path, JSON.stringify({ format: FORMAT, version: VERSION, settings: this.settings }));
      for (const id of this.#savedIds) if (!ids.includes(id)) await rm(this.pathOf(id), { force: true });
      this.#savedIds = ids;
      this.problem = undefined;
    } catch (error) {
      this.problem = `${messageOf(error)} Your changes last only until the studio stops.`;
    }
    if (this.problem === before) return;
    if (this.problem) this.#warn(this.problem);
    this.onChange();
  }
}
