import { chmod } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findFfmpeg } from '../ffmpeg.js';
import { accessError } from '../files.js';
import { mainScript } from '../installation.js';
import { compileLauncher, WINDOWS_COMPILER } from './launcher.js';

const forShell = (path: string) => `'${path.replaceAll("'", "'\\''")}'`;
const forBatch = (path: string) => `"${path.replaceAll('%', '%%')}"`;

/** Writes a program called `rhubarb`. It names Node by its full path, as an app started from the Dock has no PATH to it. */
export async function installStandIn(
  folder: string,
  save: (path: string, content: string | Uint8Array) => Promise<void>,
): Promise<string> {
  const command = [process.execPath, mainScript];
  const path = join(folder, 'rhubarb');
  if (process.platform === 'win32') {
    // The script comes first, as it serves most callers even if the launcher cannot be built.
    await save(`${path}.cmd`, `@${command.map(forBatch).join(' ')} rhubarb %*\r\n`);
    await save(`${path}.exe`, await compileLauncher(WINDOWS_COMPILER, [...command, 'rhubarb']));
    return `${path}.exe`;
  }
  const ffmpeg = findFfmpeg();
  const search = ffmpeg ? `export PATH="$PATH":${forShell(dirname(ffmpeg))}\n` : '';
  await save(path, `#!/bin/sh\n${search}exec ${command.map(forShell).join(' ')} rhubarb "$@"\n`);
  await chmod(path, 0o755).catch((cause) => Promise.reject(accessError('write', path, cause)));
  return path;
}
