import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { STANDARD_STREAM, writeAtomically } from '../files.js';
import type { Receipt } from './job.js';

const FILE_NAME = '.lipstream-cache.json';
const FORMAT = 'lipstream.cache';
const VERSION = 1;

type Page = Map<string, Receipt>;

function isReceipt(entry: [string, unknown]): entry is [string, Receipt] {
  const { inputHash, outputHash, duration, warnings } = Object(entry[1]);
  if (!Array.isArray(warnings)) return false;
  const texts = [inputHash, outputHash, ...warnings.map((warning) => warning?.message)];
  return texts.every((text) => typeof text === 'string') && typeof duration === 'number';
}

/** A cache that is missing, damaged or of another version only costs a rebake. */
async function readPage(folder: string): Promise<Page> {
  try {
    const { format, version, outputs } = JSON.parse(await readFile(join(folder, FILE_NAME), 'utf8'));
    return new Map(format === FORMAT && version === VERSION ? Object.entries(outputs).filter(isReceipt) : []);
  } catch {
    return new Map();
  }
}

/** What each output was baked from, kept in one small file in each output folder. */
export class Receipts {
  readonly #known = new Map<string, Page>();
  readonly #added = new Map<string, Page>();

  async find(output: string): Promise<Receipt | undefined> {
    if (output === STANDARD_STREAM) return undefined;
    const folder = dirname(output);
    const page = this.#known.get(folder) ?? (await readPage(folder));
    this.#known.set(folder, page);
    return page.get(basename(output));
  }

  add(output: string, receipt: Receipt): void {
    if (!receipt.outputHash) return;
    const folder = dirname(output);
    this.#added.set(folder, (this.#added.get(folder) ?? new Map()).set(basename(output), receipt));
  }

  async save(): Promise<void> {
    for (const [folder, added] of this.#added) {
      // Read again, as another run may have baked into this folder meanwhile.
      const entries = [...new Map([...(await readPage(folder)), ...added])].sort(([a], [b]) => (a < b ? -1 : 1));
      const file = { format: FORMAT, version: VERSION, outputs: Object.fromEntries(entries) };
      await writeAtomically(join(folder, FILE_NAME), `${JSON.stringify(file, null, 1)}\n`);
    }
  }
}
