import { readFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Seconds } from '../core/units.js';
import { removeUnfinished, STANDARD_STREAM, writeAtomically } from './files.js';

const FILE_NAME = '.lipstream-cache.json';
const FORMAT = 'lipstream.cache';
const VERSION = 1;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** About the most work that a killed batch has to do again. */
const SAVE_MS = 250;

export interface Warning {
  readonly code: string;
  readonly message: string;
}

/** What tells a file that we wrote from one that someone has changed. */
export interface Seal {
  readonly outputHash: string;
  /** Of a track that holds hand edits, without them. */
  readonly uneditedHash?: string | undefined;
}

/** What is remembered of an output, to skip it or to replace it next time. */
export interface Receipt extends Seal {
  /** Empty where the work is never skipped. */
  readonly inputHash: string;
  readonly duration: Seconds;
  readonly warnings: readonly Warning[];
}

type Page = Map<string, Receipt>;

function isReceipt(entry: [string, unknown]): entry is [string, Receipt] {
  const { inputHash, outputHash, duration, warnings } = Object(entry[1]);
  if (!Array.isArray(warnings)) return false;
  const texts = [inputHash, outputHash, ...warnings.map((warning) => warning?.message)];
  return texts.every((text) => typeof text === 'string') && typeof duration === 'number';
}

/** A cache that is missing, damaged or of another version vouches for nothing. */
async function readPage(folder: string): Promise<Page> {
  try {
    const { format, version, outputs } = JSON.parse(await readFile(join(folder, FILE_NAME), 'utf8'));
    return new Map(format === FORMAT && version === VERSION ? Object.entries(outputs).filter(isReceipt) : []);
  } catch {
    return new Map();
  }
}

/** What each output was made from, kept in one small file in each output folder. */
export class Receipts {
  readonly #known = new Map<string, Page>();
  readonly #added = new Map<string, Page>();
  readonly #unsaved = new Set<string>();
  #saving: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  /** Runs a command's work. However it ends, its receipts are saved and nothing is left half written. */
  static async during<T>(work: (receipts: Receipts) => Promise<T>): Promise<T> {
    const receipts = new Receipts();
    const interrupt = async (signal: (typeof SIGNALS)[number]) => {
      await receipts.#save().catch(() => {});
      for (const folder of receipts.#known.keys()) removeUnfinished(folder, true);
      process.exit(128 + constants.signals[signal]);
    };
    for (const signal of SIGNALS) process.once(signal, interrupt);
    try {
      return await work(receipts);
    } finally {
      await receipts.#save().finally(() => {
        for (const signal of SIGNALS) process.off(signal, interrupt);
      });
    }
  }

  async find(output: string): Promise<Receipt | undefined> {
    if (output === STANDARD_STREAM) return undefined;
    const folder = dirname(output);
    if (!this.#known.has(folder)) {
      removeUnfinished(folder);
      this.#known.set(folder, await readPage(folder));
    }
    return this.#known.get(folder)?.get(basename(output));
  }

  add(output: string, receipt: Seal & Partial<Receipt>): void {
    if (!receipt.outputHash) return;
    const folder = dirname(output);
    const page = this.#added.get(folder) ?? new Map();
    this.#added.set(folder, page.set(basename(output), { inputHash: '', duration: 0, warnings: [], ...receipt }));
    this.#unsaved.add(folder);
    // A long page is saved less often. A failure comes up again in the last save.
    this.#timer ??= setTimeout(() => this.#save().catch(() => {}), SAVE_MS + page.size);
  }

  #save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const saveAll = async () => {
      for (const folder of [...this.#unsaved]) {
        this.#unsaved.delete(folder);
        await this.#savePage(folder).catch((error) => {
          this.#unsaved.add(folder);
          throw error;
        });
      }
    };
    this.#saving = this.#saving.then(saveAll, saveAll);
    return this.#saving;
  }

  async #savePage(folder: string): Promise<void> {
    // Read again, as another run may have written into this folder meanwhile.
    const page = new Map([...(await readPage(folder)), ...(this.#added.get(folder) ?? [])]);
    const outputs = Object.fromEntries([...page].sort(([a], [b]) => (a < b ? -1 : 1)));
    const file = { format: FORMAT, version: VERSION, outputs };
    await writeAtomically(join(folder, FILE_NAME), `${JSON.stringify(file, null, 1)}\n`);
  }
}
