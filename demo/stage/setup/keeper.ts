import type { Settings } from './settings.js';

/** Where a setup is kept: in this browser, or by the command. */
export interface Keeper {
  /** What was saved when the page opened. */
  readonly settings: Settings;
  /** Says what was wrong with that, if anything. */
  readonly warning: string | undefined;
  /** Hears of changes that were made elsewhere. */
  onChange: (settings: Settings) => void;
  /** Takes a JSON merge patch, and so leaves other pages' changes alone. Files that no avatar names any more go. */
  save(patch: object): void;
  addFile(id: string, content: Blob): Promise<void>;
  getFile(id: string): Promise<Blob | undefined>;
}
