import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fromRoot } from '../../scripts/entries.js';
import { run } from './support.js';

const pages = ['README.md', ...readdirSync(fromRoot('docs')).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);

/** Each block as a module. Blank lines in front make the compiler's line numbers those of the page. */
function examplesOf(page) {
  const text = readFileSync(fromRoot(page), 'utf8');
  return [...text.matchAll(/^ *```(tsx?)\n(.*?)^ *```/gms)].map(({ 1: suffix, 2: code, index }) => {
    const line = text.slice(0, index).split('\n').length;
    return { name: `${page.replace('/', '-')}.${line}.${suffix}`, code: `${'\n'.repeat(line)}${code}export {};\n` };
  });
}

test('every TypeScript example in the manual type-checks against the built package', async () => {
  // Inside the repository, the name lipstream resolves through package.json's exports.
  const folder = fromRoot('.cache/examples');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  // The recipes import the vendors' real SDKs.
  symlinkSync(fromRoot('test/sdks/node_modules'), join(folder, 'node_modules'), 'junction');
  const examples = pages.flatMap(examplesOf);
  for (const { name, code } of examples) writeFileSync(join(folder, name), code);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: 'es2023',
    module: 'preserve',
    jsx: 'react-jsx',
    types: ['node', 'vite/client'],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  expect(examples.length).toBeGreaterThan(20);
  await run(folder, fromRoot('node_modules/.bin/tsc'));
});
