import { readFileSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { fromRoot, manifest } from '../../scripts/entries.js';
import { makeFolder, pack, run } from './support.js';

const folder = makeFolder();
const text = (path) => readFileSync(fromRoot(path), 'utf8');
const tool = (name, ...args) => run(folder, fromRoot(`node_modules/.bin/${name}`), ...args);
let tarball;
let paths;

beforeAll(async () => ({ tarball, paths } = await pack(folder)));
afterAll(() => rmSync(folder, { recursive: true }));

test('publint has no complaint', () => tool('publint', 'run', tarball, '--strict'));

test('the types resolve for Node and for bundlers', () =>
  tool('attw', tarball, '--profile', 'esm-only', '--exclude-entrypoints', 'worklet.js', 'worker.js', 'model.bin'));

test('it holds the library, the studio, the manual and the notices, and not the GPL voice', () => {
  const tops = new Set(paths.map((path) => path.split('/')[0]));
  expect([...tops].sort()).toEqual([
    'LICENSE',
    'README.md',
    'THIRD-PARTY.md',
    'dist',
    'dist-studio',
    'docs',
    'licenses',
    'package.json',
  ]);
  const others = paths.filter((path) => path.startsWith('dist/') && !/\.(js|d\.ts)$/.test(path));
  expect(others.sort()).toEqual(['dist/browser/LICENSES.md', 'dist/files/model.bin', 'dist/render-page/LICENSES.md']);
  expect(paths.filter((path) => /demo|emscripten/.test(path) && !path.startsWith('docs/'))).toEqual([]);
  const studio = paths.filter((path) => path.startsWith('dist-studio/'));
  expect(studio.filter((path) => /espeak/i.test(path) || text(path).includes('eSpeakNGWorker'))).toEqual([]);
});

test('the command keeps its shebang, and the hook its directive', () => {
  expect(text('dist/cli/main.js')).toMatch(/^#!\/usr\/bin\/env node\n/);
  expect(text('dist/ui/react.js')).toMatch(/^["']use client["']/);
});

test('every dependency is used', () => {
  const code = paths.filter((path) => /^dist\/(?!browser).*\.js$/.test(path)).map(text);
  const names = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  expect(names.filter((name) => !code.some((file) => new RegExp(`(from |import\\()"${name}["/]`).test(file)))).toEqual(
    [],
  );
});

test('every bundled package is named in the notices', () => {
  const bundled = [
    ...(text('dist/browser/LICENSES.md') + text('dist-studio/LICENSES.md')).matchAll(/^## (\S+) - \d/gm),
  ].map(([, name]) => name);
  expect(bundled).toContain('meyda');
  expect(bundled.filter((name) => !text('THIRD-PARTY.md').includes(`\`${name}\``))).toEqual([]);
});
