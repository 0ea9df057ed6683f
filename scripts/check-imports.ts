// Holds the source to the import rule of docs/architecture.md.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { fromRoot } from './entries.js';
import { CHECKED_FOLDERS, checkImports } from './import-rule.js';

function sourcesIn(folder: string): string[] {
  return readdirSync(fromRoot(folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return /^(node_modules|generated|dist|\..*)$/.test(entry.name) ? [] : sourcesIn(path);
    return /\.tsx?$/.test(path) ? path : [];
  });
}

const files = CHECKED_FOLDERS.filter((folder) => existsSync(fromRoot(folder))).flatMap(sourcesIn);
const faults = checkImports(Object.fromEntries(files.map((file) => [file, readFileSync(fromRoot(file), 'utf8')])));
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
