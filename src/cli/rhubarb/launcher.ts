// Spine's plug-in runs nothing but `rhubarb.exe` on Windows, so a launcher is built with the compiler that Windows ships.
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { LipSyncError } from '../../core/errors.js';
import { accessError } from '../files.js';

export const WINDOWS_COMPILER = `${process.env.SystemRoot}\\Microsoft.NET\\Framework\\v4.0.30319\\csc.exe`;

/** In ASCII, so that no code page can garble a path. */
const literal = (text: string) =>
  JSON.stringify(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** C# 5, the newest that this compiler knows. The child inherits the standard streams. */
const sourceOf = ([program, ...first]: readonly string[]) => String.raw`
using System;
using System.Diagnostics;
using System.Linq;
using System.Text.RegularExpressions;

static class Launcher {
  static string Quote(string word) {
    return "\"" + Regex.Replace(Regex.Replace(word, @"(\\*)""", @"$1$1\"""), @"(\\+)\z", "$1$1") + "\"";
  }

  static int Main(string[] given) {
    var words = new string[] { ${first.map(literal).join(', ')} }.Concat(given).Select(Quote);
    var start = new ProcessStartInfo(${literal(program)}, string.Join(" ", words)) { UseShellExecute = false };
    try {
      using (var child = Process.Start(start)) {
        child.WaitForExit();
        return child.ExitCode;
      }
    } catch (System.ComponentModel.Win32Exception) {
      Console.Error.WriteLine("{\"type\":\"failure\",\"reason\":\"Node has moved. Run lipstream rhubarb --install again.\"}");
      return 1;
    }
  }
}
`;

/** The bytes of an `.exe` that runs `command` with its own arguments after it. */
export async function compileLauncher(compiler: string, command: readonly string[]): Promise<Uint8Array> {
  const failed = (cause: unknown) => Promise.reject(accessError('write', tmpdir(), cause));
  const cwd = await mkdtemp(join(tmpdir(), 'lipstream-')).catch(failed);
  try {
    await writeFile(join(cwd, 'rhubarb.cs'), sourceOf(command)).catch(failed);
    await promisify(execFile)(compiler, ['-nologo', '-out:rhubarb.exe', 'rhubarb.cs'], { cwd }).catch((cause) => {
      const message = `rhubarb.exe cannot be built with ${compiler} (${cause.code}). Install or repair .NET Framework 4.`;
      throw new LipSyncError('missing-dependency', message, { cause });
    });
    return await readFile(join(cwd, 'rhubarb.exe'));
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
