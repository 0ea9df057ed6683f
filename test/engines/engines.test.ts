// Opens our exports in real Blender and Godot. docs/engines.md says how to install them and run this.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import validator from 'gltf-validator';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createHead } from '../../demo/faces/head-3d.js';
import { fromRoot } from '../../scripts/entries.js';
import { project } from '../unit/cli/command.js';
import { vowelVrm } from '../unit/rigs/avatars.js';

const { BLENDER_PYTHON = 'python3', AVATARS, PICTURES } = process.env;
/** "ah", P and "oo", held long enough to be looked at. */
const LINE = '_ 300\na 400\np 200\nu 400\n_ 300\n';
const TIMES = { rest: 0, ah: 0.5, P: 0.8, oo: 1.1 };

async function ownHead() {
  // The exporter reads its own Blob through this browser class.
  vi.stubGlobal(
    'FileReader',
    class {
      async readAsArrayBuffer(blob) {
        this.result = await blob.arrayBuffer();
        this.onloadend();
      }
    },
  );
  return Buffer.from(await new GLTFExporter().parseAsync(createHead(), { binary: true }));
}

const avatars = { 'own-head.glb': await ownHead(), 'own-vowels.vrm': vowelVrm(1) };
for (const name of AVATARS ? readdirSync(AVATARS) : []) avatars[name] = readFileSync(join(AVATARS, name));
const named = (suffix) => Object.keys(avatars).filter((name) => name.endsWith(suffix));

const resultOf = (output) => JSON.parse(/^RESULT (.*)/m.exec(output)[1]);

async function baked(name, flags) {
  const folder = project({ [name]: avatars[name], 'line.pho': LINE, 'other.pho': 'm 200\ni 300\n' });
  expect(await folder.run(`bake --avatar ${name} ${flags}`)).toMatchObject({ status: 0 });
  return folder;
}

function inBlender(root, name, file, vrma = '') {
  const args = [fromRoot('test/engines/blender.py'), file, 'line', PICTURES ? resolve(PICTURES, name) : '', vrma];
  const seen = resultOf(
    execFileSync(BLENDER_PYTHON, args, { cwd: root, input: JSON.stringify(TIMES), encoding: 'utf8', timeout: 200_000 }),
  );
  const leading = (moment) => Object.entries(seen.shapes[moment]).sort(([, a], [, b]) => b - a)[0];
  expect([leading('ah')[1] > 0.3, leading('oo')[1] > 0.3, seen.moved.ah > 0]).toEqual([true, true, true]);
  expect(leading('oo')[0]).not.toBe(leading('ah')[0]);
  expect(seen.shapes.P[leading('ah')[0]]).toBeLessThan(0.6 * leading('ah')[1]);
  return seen;
}

async function errorsOf(bytes) {
  const { issues } = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 0 });
  return issues.messages.filter(({ severity }) => severity === 0).map(({ code, pointer }) => `${code} ${pointer}`);
}

test.each([...named('.glb'), ...named('.vrm')])('the Khronos validator finds no new error in %s', async (name) => {
  const { bytes } = await baked(name, 'line.pho --perform -o talking.glb');
  expect(await errorsOf(bytes('talking.glb'))).toEqual(await errorsOf(avatars[name]));
});

describe.each(named('.glb'))('%s', (name) => {
  test('talks in Blender', async () => {
    const { root } = await baked(name, 'line.pho other.pho --decompress -o talking.glb');
    expect(inBlender(root, name, 'talking.glb').clips).toEqual(['line', 'other']);
  });

  test('talks in Godot', async ({ skip }) => {
    skip(
      /EXT_texture_webp|KHR_mesh_quantization/.test(avatars[name].toString('latin1')),
      'It needs extensions that are newer than Godot 3.2.',
    );
    const { root, write, list } = await baked(name, 'line.pho other.pho --decompress -o game/talking.glb');
    write('game/project.godot', 'config_version=4\n');
    const cwd = join(root, 'game');
    // Godot 3 imports only in its editor, which cannot be told to quit when it is done.
    const editor = spawn('xvfb-run', ['-a', 'godot3', '-e', '--path', '.', '--audio-driver', 'Dummy'], {
      cwd,
      detached: true,
      stdio: 'ignore',
    });
    const ended = once(editor, 'exit');
    onTestFinished(() => editor.exitCode ?? editor.signalCode ?? process.kill(-editor.pid));
    await vi.waitUntil(() => list('game').includes('talking.glb.import'), { timeout: 150_000, interval: 500 });
    process.kill(-editor.pid);
    await ended;
    const args = ['--path', '.', '-s', fromRoot('test/engines/godot.gd')];
    const { clips, peaks } = resultOf(execFileSync('godot3-server', args, { cwd, encoding: 'utf8', timeout: 60_000 }));
    expect(clips).toEqual(['line', 'other']);
    expect(Math.max(...Object.values(peaks))).toBeGreaterThan(0.3);
  });
});

test.for(named('.vrm'))("Blender's VRM add-on plays a .vrma on %s", async (name, { skip }) => {
  const { root, run } = project({ [name]: avatars[name], 'line.pho': LINE });
  const { status, stderr } = await run(`bake line.pho --avatar ${name} --perform -f vrma`);
  skip(!name.startsWith('own') && /only expressions/.test(stderr), 'It has no expressions, and is refused.');
  expect(status).toBe(0);
  inBlender(root, name, name, 'line.vrma');
});
