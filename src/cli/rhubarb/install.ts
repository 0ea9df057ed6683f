import { chmod } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findFfmpeg } from '../ffmpeg.js';
import { accessError } from '../files.js';
import { mainScript } from '../installation.js';

const forShell = (path: string) => `'${path.replaceAll("'", "'\\''")}'`;
const forBatch = (path: string) => `"${path.replaceAll('%', '%%')}"`;

/** Writes a program called `rhubarb`. It names Node by its full path, as an app started from the Dock has no PATH to it. */
export async function installStandIn(
  folder: string,
  save: (path: string, text: string) => Promise<void>,
): Promise<string> {
  const command = [process.execPath, mainScript];
  const ffmpeg = findFfmpeg();
  const path = join(folder, process.platform === 'win32' ? 'rhubarb.cmd' : 'rhubarb');
  const search = ffmpeg ? `export PATH="$PATH":${forShell(dirname(ffmpeg))}\n` : '';
  await save(
    path,
    process.platform === 'win32'
      ? `@${command.map(forBatch).join(' ')} rhubarb %*\r\n`
      : `#!/bin/sh\n${search}exec ${command.map(forShell).join(' ')} rhubarb "$@"\n`,
  );
  await chmod(path, 0o755).catch((cause) => Promise.reject(accessError('write', path, cause)));
  return path;
}
