import { posix } from 'node:path';

/** A folder of `src` imports only from the rows above its own. */
export const ROWS: readonly (readonly string[])[] = [
  ['core', 'generated'],
  ['io'],
  ['audio', 'phonemes', 'analysis'],
  ['blend', 'face', 'rigs'],
  ['threads', 'offline', 'avatars'],
  ['tracks'],
  ['live', 'bake', 'links'],
  ['tts', 'ui', 'cli'],
  ['agents'],
];

/** What else each top folder may import by path. The demo and the examples name the package, as its users do. */
const MAY_USE: Readonly<Record<string, readonly string[]>> = {
  src: [],
  worklets: ['src'],
  demo: [],
  examples: [],
  scripts: [],
  bench: ['src', 'demo', 'scripts'],
};

const IMPORT = /^(?:import|export) (type )?(?:[^';]*? from )?'(\.[^']*)'|\bimport\('(\.[^']*)'\)/gm;

/** The worklets count as `threads`. The entries at the top of `src` gather from every row. */
function folderOf(path: string): string {
  const [top, folder, more] = path.split('/');
  return top === 'worklets' ? 'threads' : top === 'src' && more ? folder : '';
}

function rowOf(path: string): number {
  const folder = folderOf(path);
  return folder ? ROWS.findIndex((row) => row.includes(folder)) : ROWS.length;
}

function faultOf(from: string, to: string): string | undefined {
  const [top, otherTop] = [from, to].map((path) => path.split('/')[0]);
  if (top !== otherTop && !MAY_USE[top].includes(otherTop)) return `${top} may not import ${otherTop}`;
  if (!folderOf(from) || folderOf(from) === folderOf(to)) return undefined;
  if (rowOf(from) < 0 || rowOf(to) < 0) return 'a folder has no row in scripts/import-rule.ts';
  return rowOf(to) < rowOf(from) ? undefined : 'a folder imports only from the rows above its own';
}

function findCircles(needs: ReadonlyMap<string, readonly string[]>): string[] {
  const circles: string[] = [];
  const seen = new Set<string>();
  const visit = (file: string, trail: readonly string[]) => {
    if (trail.includes(file)) circles.push(`A circle: ${[...trail.slice(trail.indexOf(file)), file].join(' → ')}`);
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of needs.get(file) ?? []) visit(next, [...trail, file]);
  };
  for (const file of needs.keys()) visit(file, []);
  return circles;
}

/** Every breach of the rule in these sources, which are keyed by their path from the root. */
export function checkImports(sources: Readonly<Record<string, string>>): string[] {
  const faults: string[] = [];
  const needs = new Map<string, string[]>();
  for (const [file, text] of Object.entries(sources)) {
    needs.set(file, []);
    for (const [, typeOnly, eager, lazy] of text.matchAll(IMPORT)) {
      const target = posix.join(posix.dirname(file), eager ?? lazy).replace(/\.js$/, '.ts');
      const fault = faultOf(file, target);
      if (fault) faults.push(`${file} imports ${target}, but ${fault}.`);
      if (eager && !typeOnly) needs.get(file)?.push(target);
    }
  }
  return [...faults, ...findCircles(needs)];
}

export const CHECKED_FOLDERS = Object.keys(MAY_USE);
