import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LipSyncError, messageOf } from '../../core/errors.js';
import { accessError } from '../files.js';
import { findProgram } from '../programs.js';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'microsoft-edge',
  'msedge',
];
/** Where installers put a browser without adding it to the PATH. */
const PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  `${process.env.ProgramFiles}\\Google\\Chrome\\Application\\chrome.exe`,
  `${process.env['ProgramFiles(x86)']}\\Microsoft\\Edge\\Application\\msedge.exe`,
];
const FLAGS = [
  '--headless',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-dev-shm-usage',
  '--disable-extensions',
  '--password-store=basic',
  '--use-mock-keychain',
  // Draws 3D where there is no graphics card.
  '--enable-unsafe-swiftshader',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // It quits when this pipe closes, so it cannot outlive a command that was killed.
  '--remote-debugging-pipe',
];

export function findChromium(): string {
  const found = process.env.CHROMIUM || (findProgram(NAMES) ?? PLACES.find(existsSync));
  if (found && existsSync(found)) return found;
  const message =
    'Rendering needs Chromium, Chrome or Edge, and none was found. Install one, or set CHROMIUM to its path.';
  throw new LipSyncError('missing-dependency', message);
}

/** Opens `url` with a profile of its own, and returns what closes the browser. `onEnd` hears of an end before that. */
export function openInChromium(
  program: string,
  url: string,
  onEnd: (error: LipSyncError) => void,
): () => Promise<void> {
  let profile: string;
  try {
    profile = mkdtempSync(join(tmpdir(), 'lipstream-'));
  } catch (cause) {
    throw accessError('write', tmpdir(), cause);
  }
  // Chromium refuses to start as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const grouped = process.platform !== 'win32';
  const child = spawn(program, [...FLAGS, ...asRoot, `--user-data-dir=${profile}`, url], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
    detached: grouped,
    env: { ...process.env, TMPDIR: profile },
  });
  const ended = new Promise((done) => child.on('exit', (code, signal) => done(code ?? signal)).on('error', done));
  ended.then((status) => {
    const message = `${program} stopped (${messageOf(status)}). Check that it starts, or set CHROMIUM to another browser.`;
    onEnd(new LipSyncError('engine-failed', message));
  });
  const clearUp = () => {
    try {
      if (child.pid) process.kill(grouped ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
    rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  };
  process.once('exit', clearUp);
  return async () => {
    process.off('exit', clearUp);
    clearUp();
    await ended;
  };
}
