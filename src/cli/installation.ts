import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const thisFile = fileURLToPath(import.meta.url);
/** `dist`, or `src` in a checkout: this module is one folder below either. */
const codeFolder = dirname(dirname(thisFile));

/** Undefined when run from the TypeScript sources, which a thread cannot load. */
export const threadScript = thisFile.endsWith('.js') ? join(codeFolder, 'cli', 'bake-thread.js') : undefined;

export const mainScript = join(dirname(codeFolder), 'dist', 'cli', 'main.js');

export const renderPageFolder = join(dirname(codeFolder), 'dist', 'render-page');

export async function packageVersion(): Promise<string> {
  return JSON.parse(await readFile(join(dirname(codeFolder), 'package.json'), 'utf8')).version;
}

/** Changes whenever the code or the built-in model does, with or without a new version number. */
export async function codeFingerprint(): Promise<string> {
  const names = await readdir(codeFolder, { recursive: true });
  const hash = createHash('sha256');
  for (const name of names.filter((each) => /(\.js|(?<!\.d)\.ts)$/.test(each)).sort()) {
    hash.update(await readFile(join(codeFolder, name)));
  }
  return hash.digest('hex');
}
