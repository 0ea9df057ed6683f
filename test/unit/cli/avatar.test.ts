import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture } from '../audio/wav-files.js';
import { arkitOnly, mouthless, vowelVrm } from '../rigs/avatars.js';
import { jsonLines, project } from './command.js';

const bomb = fixture('a-bomb.wav');
const MODEL3 = '{"FileReferences":{"Moc":"a.moc3"},"Groups":[{"Name":"LipSync","Ids":["Beak"]}]}';
const FILES = { 'in/hi.wav': bomb, 'in/act 2/bye.wav': bomb, 'me.glb': arkitOnly(), 'me.model3.json': MODEL3 };

function clipsOf(bytes) {
  const file = Buffer.from(bytes);
  return JSON.parse(file.toString('utf8', 20, 20 + file.readUInt32LE(12))).animations.map(({ name }) => name);
}

test('a folder goes onto one avatar, alike on any number of threads, and again only when something changes', async () => {
  const { run, bytes, write } = project(FILES);
  const bake = async (flags) =>
    jsonLines((await run(`bake in --avatar me.glb --perform --json ${flags}`)).stdout).at(-1);
  expect(await bake('-o one.glb -j 1')).toMatchObject({ baked: 2 });
  await bake('-o two.glb -j 2');
  expect([clipsOf(bytes('one.glb')), bytes('two.glb')]).toEqual([['act 2_bye', 'hi'], bytes('one.glb')]);
  expect(await bake('-o one.glb')).toMatchObject({ baked: 0, skipped: 2 });
  write('me.glb', vowelVrm(1));
  write('in/bad.wav', 'RIFF');
  expect(await bake('-o one.glb')).toMatchObject({ baked: 2, failed: 1 });
});

test('each line gets a file of its own without --out FILE, and tracks are converted onto an avatar', async () => {
  const { run, bytes, text, write } = project({ ...FILES, 'me.vrm': vowelVrm(0), 'a.cues': '0 D', 'b.cues': '0 A' });
  write('tuning.json', '{"format":"lipstream.tuning","version":1,"channels":{"ParamMouthOpenY":{"max":0.125}}}');
  await run('bake in --avatar me.glb -o out -j 2');
  expect(clipsOf(bytes('out/hi.glb'))).toEqual(['hi']);
  await run('bake in/hi.wav --avatar me.model3.json --tuning tuning.json');
  const [{ Id, Segments }] = JSON.parse(text('in/hi.motion3.json')).Curves;
  expect([Id, Math.max(...Segments.filter((_, i) => i % 3 === 1))]).toEqual(['Beak', 0.125]);
  expect((await run('convert a.cues b.cues --avatar me.vrm -o talking.vrm')).status).toBe(0);
  expect(clipsOf(bytes('talking.vrm'))).toEqual(['a', 'b']);
  expect((await run('inspect me.model3.json')).stdout).toMatch(/Live2D, speaks.*Beak.*--avatar/s);
});

test.each([
  ['--avatar none.glb -o out.glb', /none.glb: This avatar has no usable mouth/],
  ['--avatar me.glb -f vrma', /would move nothing/],
  ['--avatar me.glb -f dat', /takes no --avatar/],
  ['--avatar me.glb -o me.glb', /would replace an input/],
  ['--avatar me.glb -o none.glb', /is kept/],
  ['--avatar huge.glb', /limit of 1 GB/],
  ['--avatar in/prying.gltf', /outside its folder/],
  ['--emotion cross -f csv', /--emotion must be one of/],
])('"%s" is one line, and writes nothing', async (flags, message) => {
  const prying = '{"asset":{"version":"2.0"},"buffers":[{"uri":"../me.glb"}]}';
  const { run, list, root } = project({ ...FILES, 'none.glb': mouthless(), 'huge.glb': '', 'in/prying.gltf': prying });
  truncateSync(join(root, 'huge.glb'), 2 ** 30 + 1);
  const before = list('.');
  const { status, stderr } = await run(`bake in ${flags}`);
  expect([status > 0, stderr.trim().split('\n'), list('.')]).toEqual([true, [expect.stringMatching(message)], before]);
});
