import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { bindThree } from 'lipstream/three';
import { bindVrm } from 'lipstream/vrm';
import { afterAll, expect, test, vi } from 'vitest';
import { runCommand } from '../../../src/cli/program.js';
import { arkitOnly, buildAvatar, load, mouthless, OCULUS, packGlb, vowelVrm } from './avatars.js';

const folder = mkdtempSync(join(tmpdir(), 'lipstream-inspect-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

async function run(...args) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    return { status: await runCommand(['inspect', ...args]), text: write.mock.calls.map(([text]) => text).join('') };
  } finally {
    write.mockRestore();
  }
}

const jsonOf = (glb) => glb.subarray(20, 20 + glb.readUInt32LE(12)).toString();

test.each([
  ['VRM 0.x', vowelVrm(0)],
  ['VRM 0.x', buildAvatar({ vrm: 0, meshes: { Face: OCULUS }, expressions: { a: {} } })],
  ['VRM 1.0', vowelVrm(1, { vowel: { isBinary: true }, happy: { overrideMouth: 'blend' } })],
  ['glTF', arkitOnly()],
  ['glTF', buildAvatar({ meshes: { Face: [] }, jaw: true })],
])('a %s file is reported as its binding reports it', async (kind, bytes) => {
  const path = file('avatar.glb', bytes);
  const { status, text } = await run(path, '--json');
  const { scene, vrm } = await load(bytes);
  const { report } = vrm ? bindVrm(vrm) : bindThree(scene);
  expect(JSON.parse(text)).toEqual({
    format: 'lipstream.inspect',
    version: 1,
    avatars: [{ file: path, canSpeak: true, kind, ...report }],
  });
  expect(status).toBe(0);
});

test('one face that cannot speak fails the run, and the others are still shown', async () => {
  const partial = buildAvatar({ meshes: { 'Face\u001b[2J': OCULUS.slice(0, -1) } });
  const { status, text } = await run(
    file('mute.glb', mouthless()),
    join(folder, 'gone.vrm'),
    file('a.gltf', `\ufeff${jsonOf(partial)}`),
  );
  expect(status).toBe(1);
  expect(text).toMatch(/mute\.glb: cannot speak\n.*no usable mouth.*no such file.*speaks with the oculus rig/s);
  expect(text).toMatch(/U +viseme_RR 0\.4, viseme_O 0\.5 \(borrowed\).*Missing: viseme_U/s);
  expect(text).not.toContain('\u001b');
});

test.each([
  [arkitOnly().subarray(0, 5000), /cut off at byte 5000 of \d+\. Download/],
  [arkitOnly().subarray(0, -1), /cut off/],
  [arkitOnly().subarray(0, 9), /cut off at byte 9/],
  [arkitOnly().fill(120, 40, 60), /JSON, from byte 20, is damaged/],
  ['', /empty/],
  ['Kaydara FBX Binary', /not glTF.*Export/],
  ['{"name":"x"}', /no "asset"/],
  ['version https://git-lfs.github.com/spec/v1', /git lfs pull/],
])('bad file %# names the place and the cure', async (content, message) => {
  const { status, text } = await run(file('bad.vrm', content));
  expect(text).toMatch(message);
  expect(status).toBe(1);
});

test('a preset and a tuning file can be tried out', async () => {
  const avatar = file('arkit.glb', arkitOnly());
  const tuning = file('face.json', '{"format":"lipstream.tuning","version":1,"gain":0.5}');
  expect((await run(avatar, '--mapping', 'jaw', '--tuning', tuning)).text).toMatch(/aa +jawOpen 0\.5\n/);
  await expect(run(avatar, '--mapping', tuning)).rejects.toThrow(/face\.json: In the mapping, format/);
  await expect(run()).rejects.toThrow(/at least one/);
});

test('JSON of any shape inside an avatar gives a report, never a crash', async () => {
  const paths = (value) =>
    typeof value === 'object' && value
      ? Object.keys(value).flatMap((key) =>
          key === 'accessors' ? [] : [[key], ...paths(value[key]).map((path) => [key, ...path])],
        )
      : [];
  for (const text of [vowelVrm(0), vowelVrm(1), arkitOnly()].map(jsonOf)) {
    const shallow = paths(JSON.parse(text)).filter((path) => path.every((key) => !(key > 0)));
    const check = async (path, junk) => {
      const json = JSON.parse(text);
      path.slice(0, -1).reduce((part, key) => part[key], json)[path.at(-1)] = junk;
      expect((await run(file('odd.vrm', packGlb(json)))).text).toMatch(/speak/);
    };
    await fc.assert(fc.asyncProperty(fc.constantFrom(...shallow), fc.jsonValue({ maxDepth: 1 }), check), { seed: 4 });
  }
});
