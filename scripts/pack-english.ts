import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { fromRoot } from './entries.js';

const ENGINE = fromRoot('node_modules/@echogarden/espeak-ng-emscripten/espeak-ng');
const NEEDED = /espeak-ng-data\/(phon\w+|intonations|en_dict|lang\/gmw\/en.*|voices\/!v\/f3)$/;

/**
 * A build step. The engine's 24 MB archive covers a hundred languages, at offsets fixed in its script.
 * This blanks all but English, after which it compresses to a fiftieth.
 */
export function packEnglish(): void {
  const archive = readFileSync(`${ENGINE}.data`);
  const english = Buffer.alloc(archive.length);
  const files = [...readFileSync(`${ENGINE}.js`, 'utf8').matchAll(/filename:"([^"]+)",start:(\d+),end:(\d+)/g)];
  const needed = files.filter(([, name]) => NEEDED.test(name));
  if (needed.length === 0) throw new Error(`${ENGINE}.js no longer lists its files as this script expects.`);
  for (const [, , start, end] of needed) archive.copy(english, Number(start), Number(start), Number(end));
  mkdirSync(fromRoot('demo/generated'), { recursive: true });
  writeFileSync(fromRoot('demo/generated/espeak-english.bin'), gzipSync(english));
}
