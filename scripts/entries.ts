import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const fromRoot = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

interface Manifest {
  exports: Record<string, string | { types: string; default: string }>;
  dependencies: Record<string, string>;
  peerDependencies: Record<string, string>;
}

export const manifest: Manifest = JSON.parse(readFileSync(fromRoot('package.json'), 'utf8'));

/** Each public module: its import name, its script under `dist` without the suffix, its typings and its source. */
export const entries = Object.entries(manifest.exports).flatMap(([subpath, target]) => {
  if (typeof target === 'string') return [];
  const path = target.default.slice('./dist/'.length, -'.js'.length);
  const source = fromRoot(target.types.replace('./dist/', 'src/').replace('.d.ts', '.ts'));
  return [{ name: `lipstream${subpath.slice(1)}`, path, types: fromRoot(target.types), source }];
});

/** Lets the demo and the tests import the package by name, as its users do. */
export const alias = entries.map(({ name, source }) => ({ find: new RegExp(`^${name}$`), replacement: source }));
