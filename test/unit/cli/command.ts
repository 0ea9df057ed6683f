import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { fromRoot } from '../../../scripts/entries.js';

export const MAIN = fromRoot('dist/cli/main.js');

/** A folder holding `files`, in which the built command can be run. */
export function project(files = {}) {
  const root = mkdtempSync(join(tmpdir(), 'lipstream-test-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const write = (name, content) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    root,
    write,
    bytes: (name) => new Uint8Array(readFileSync(join(root, name))),
    text: (name) => readFileSync(join(root, name), 'utf8'),
    list: (folder) =>
      readdirSync(join(root, folder), { recursive: true })
        .filter((name) => !name.endsWith('cache.json'))
        .sort(),
    run: (args, input = '', env = {}) =>
      new Promise((resolve) => {
        const list = Array.isArray(args) ? args : args.split(' ');
        const child = execFile(
          process.execPath,
          [MAIN, ...list],
          { cwd: root, env: { ...process.env, ...env } },
          (_, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
        );
        child.stdin.end(input);
      }),
  };
}

export const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
