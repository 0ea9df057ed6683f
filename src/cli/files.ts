import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readdirSync, rmSync, type Stats, writeFileSync, writeSync } from 'node:fs';
import { mkdir, readFile, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { LipSyncError, messageOf } from '../core/errors.js';

/** Stands for standard input, or standard output, where a path is expected. */
export const STANDARD_STREAM = '-';

const FILE_PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of the path is a file, not a folder',
  EEXIST: 'part of the path is a file, not a folder',
  ENOSPC: 'the disk is full. Free some space, or write to another disk',
  EDQUOT: 'your share of the disk is full. Free some space, or write to another disk',
  EROFS: 'the disk is read-only',
};

export function accessError(action: 'read' | 'write', path: string, cause: unknown): LipSyncError {
  if (cause instanceof LipSyncError) return cause;
  const problem = FILE_PROBLEMS[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause);
  return new LipSyncError('invalid-file', `Cannot ${action} ${path}: ${problem}.`, { cause });
}

export function checkSize(path: string, size: number, maxBytes: number, cure = 'Split it into parts.'): void {
  if (size <= maxBytes) return;
  const limit = maxBytes < 2 ** 30 ? `${maxBytes / 2 ** 20} MB` : `${maxBytes / 2 ** 30} GB`;
  throw new LipSyncError('limit-exceeded', `${path} is larger than the limit of ${limit}. ${cure}`);
}

/** Reads a file, or standard input for `-`. One over `maxBytes` is refused without being read. */
export async function readInput(path: string, maxBytes: number, cure?: string): Promise<Uint8Array> {
  const check = (size: number) => checkSize(path, size, maxBytes, cure);
  try {
    if (path !== STANDARD_STREAM) {
      check((await stat(path)).size);
      return await readFile(path);
    }
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of process.stdin) {
      size += chunk.length;
      check(size);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (cause) {
    throw accessError('read', path, cause);
  }
}

/** The whole content, or a function that writes it piece by piece. Only a file takes a `position`. */
export type FileContent =
  string | Uint8Array | ((write: (piece: string | Uint8Array, position?: number) => void) => Promise<void>);

/** Shared by the threads of a run, so that an interrupted one can clear up after them all. */
const TEMPORARY_PREFIX = `.lipstream-${process.pid}-`;

async function fill(path: string, shownPath: string, content: FileContent, mode?: number): Promise<void> {
  const attempt = <T>(step: () => T): T => {
    try {
      return step();
    } catch (cause) {
      throw accessError('write', shownPath, cause);
    }
  };
  const file = attempt(() => openSync(path, 'w', mode));
  const write = (piece: string | Uint8Array, position?: number) =>
    attempt(() => {
      if (position === undefined || typeof piece === 'string') return writeFileSync(file, piece);
      for (let done = 0; done < piece.length; )
        done += writeSync(file, piece, done, piece.length - done, position + done);
    });
  try {
    if (typeof content === 'function') await content(write);
    else write(content);
  } finally {
    attempt(() => closeSync(file));
  }
}

/** Sees the finished content under a temporary name, and rejects to stop it from taking its place. */
type Vet = (temporary: string) => Promise<void>;

/** Creates the folder and replaces `path` in one step, so a reader finds the old file or the new one, never a part. */
export async function writeAtomically(path: string, content: FileContent, vet?: Vet): Promise<void> {
  const failed = (cause: unknown) => Promise.reject(accessError('write', path, cause));
  const existing = await statOf(path);
  // Renaming would replace a device or a pipe with a plain file.
  if (existing && !existing.isFile()) return fill(path, path, content);
  const target = existing ? await realpath(path).catch(failed) : path;
  const temporary = join(dirname(target), `${TEMPORARY_PREFIX}${randomUUID()}.tmp`);
  await mkdir(dirname(target), { recursive: true }).catch(failed);
  try {
    await fill(temporary, path, content, existing?.mode);
    await vet?.(temporary);
    await rename(temporary, target).catch(failed);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw error;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Removes what killed runs left half written in `folder`, and what this one has if it is `ending`. */
export function removeUnfinished(folder: string, ending = false): void {
  try {
    for (const name of readdirSync(folder)) {
      const pid = Number(/^\.lipstream-(\d+)-[\da-f-]{36}\.tmp$/.exec(name)?.[1]);
      if (pid && (pid === process.pid ? ending : !isRunning(pid))) rmSync(join(folder, name), { force: true });
    }
  } catch {
    // A folder that cannot be changed is reported when it is written to.
  }
}

/** Writes a file atomically, or standard output for `-`. */
export async function writeOutput(path: string, content: FileContent, vet?: Vet): Promise<void> {
  if (path !== STANDARD_STREAM) return writeAtomically(path, content, vet);
  // Nothing is printed unless all of it can be.
  const pieces: (string | Uint8Array)[] = [];
  if (typeof content === 'function') await content((piece) => pieces.push(piece));
  else pieces.push(content);
  for (const piece of pieces) await new Promise((done) => process.stdout.write(piece, done));
}

/** Equal for two paths to one file, whatever links or letter case lead there. */
export async function identify(path: string): Promise<string> {
  const found = await stat(path, { bigint: true }).catch(() => undefined);
  return found?.ino ? `${found.dev}:${found.ino}` : resolve(path);
}

export const statOf = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined);

/** Puts the path before whatever `work` finds wrong. */
export async function naming<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isNamed =
      !(error instanceof LipSyncError) || error.message.startsWith(path) || error.message.includes(` ${path}: `);
    throw isNamed ? error : new LipSyncError(error.code, `${path}: ${error.message}`);
  }
}

export async function readFileAs<T>(path: string, maxBytes: number, parse: (bytes: Uint8Array) => T): Promise<T> {
  const bytes = await readInput(path, maxBytes);
  return naming(path, () => parse(bytes));
}
