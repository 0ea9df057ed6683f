import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { fromRoot } from '../../scripts/entries.js';
import { env, run } from '../package/support.js';

/** Starts a program, and resolves with the loopback address that it prints. `stop()` ends its children too. */
export function startServer(program, args, { cwd = fromRoot(''), variables = {} } = {}) {
  const child = spawn(program, args, { cwd, env: { ...env, ...variables }, detached: true });
  const exit = once(child, 'exit');
  const stop = () => child.exitCode === null && process.kill(-child.pid, 'SIGKILL') && exit;
  return new Promise((resolve, reject) => {
    let printed = '';
    const read = (data) => {
      printed += data;
      if (process.env.SERVER_LOG) console.log(String(data));
      const [url] = printed.match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/) ?? [];
      if (url) resolve({ url, stop });
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    exit.then(() => reject(new Error(`${program} stopped:\n${printed}`)), reject);
  });
}

/** A Python that has the Pipecat example's requirements, and any `more`. */
export async function pipecatPython(...more) {
  const folder = fromRoot('.cache/pipecat');
  const python = `${folder}/bin/python`;
  if (!existsSync(python)) await run(fromRoot(''), 'python3', '-m', 'venv', folder);
  await run(
    fromRoot(''),
    python,
    '-m',
    'pip',
    'install',
    '--quiet',
    '-r',
    'examples/pipecat/requirements.txt',
    ...more,
  );
  return python;
}
