// The `rhubarb.exe` for Windows, built and run with Mono.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { compileLauncher } from '../../src/cli/rhubarb/launcher.js';
import { fixture } from '../unit/audio/wav-files.js';
import { jsonLines, MAIN, project } from '../unit/cli/command.js';

async function launcherOf(command, files = {}) {
  const { root } = project({ ...files, 'rhubarb.exe': await compileLauncher('mcs', command) });
  return (...args) => spawnSync('mono', ['rhubarb.exe', ...args], { cwd: root, encoding: 'utf8' });
}

test("it answers the call of Spine's plug-in, and passes a failure on", async () => {
  const run = await launcherOf([process.execPath, MAIN, 'rhubarb'], { "Zoë's line.wav": fixture('speech.wav') });
  const flags = ['--machineReadable', '--recognizer', 'phonetic', '--exportFormat', 'json', '--extendedShapes', ''];
  const { status, stdout, stderr } = run(...flags, "Zoë's line.wav");
  expect([status, jsonLines(stderr).at(-1).type]).toEqual([0, 'success']);
  expect(
    JSON.parse(stdout)
      .mouthCues.map(({ value }) => value)
      .join(''),
  ).toMatch(/^[A-F]{20,}$/);
  expect(run(...flags, 'gone.wav')).toMatchObject({ status: 1, stderr: expect.stringContaining('"failure"') });
});

test('paths and arguments arrive as they were', async () => {
  const echo = { '声 "1".js': 'console.log(JSON.stringify(process.argv.slice(2)));' };
  const run = await launcherOf([process.execPath, ...Object.keys(echo)], echo);
  const args = ['', 'a "b" c', 'C:\\My lines\\', 'd\\"e', '50% & more'];
  expect(JSON.parse(run(...args).stdout)).toEqual(args);
});

test('a missing Node or compiler is reported with the cure', async () => {
  const { status, stderr } = (await launcherOf(['/nowhere/node']))();
  expect([status, JSON.parse(stderr)]).toEqual([
    1,
    { type: 'failure', reason: expect.stringMatching(/--install again/) },
  ]);
  await expect(compileLauncher('/nowhere/csc', ['node'])).rejects.toThrow(/cannot be built.*\.NET Framework 4/);
});
