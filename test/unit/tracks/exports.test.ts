import { VRMExpression, VRMExpressionManager } from '@pixiv/three-vrm';
import { createVRMAnimationExpressionTracks, VRMAnimationLoaderPlugin } from '@pixiv/three-vrm-animation';
import validator from 'gltf-validator';
import { AnimationClip, AnimationMixer, Group } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { expect, test, vi } from 'vitest';
import { createRig, presets } from '../../../src/rigs/index.js';
import { createPlayer, readTrack, writeTrack } from '../../../src/tracks/index.js';
import { build, SENTENCE, sentence, spansOf, text } from './support.js';

const TIMES = Array.from({ length: 40 }, (_, i) => i * 0.07);

/** The furthest that any channel of a loaded file is from what the player and the rig show. */
function worstError(preset, channelAt) {
  const rig = createRig(preset);
  const player = createPlayer(sentence);
  const errors = TIMES.flatMap((time) => {
    const expected = rig.apply(player.sample(time));
    return rig.channels.map((name, c) => Math.abs(channelAt(name, time) - expected[c]));
  });
  return Math.max(...errors);
}

test.each(['gltf', 'vrma'])('the Khronos validator accepts %s with every rig', async (format) => {
  const files = [
    ...Object.keys(presets).map((rig) => writeTrack(sentence, format, { rig })),
    writeTrack(build([]), format),
    writeTrack(readTrack('0 D'), format, { fps: 12 }),
  ];
  for (const file of files) {
    const { issues } = await validator.validateBytes(file);
    expect(issues.messages.filter(({ severity }) => severity < 2)).toEqual([]);
  }
});

test.each(['oculus', 'arkit'])('three.js plays the glTF animation on %s morphs', async (rig) => {
  const { scene, animations } = await new GLTFLoader().parseAsync(writeTrack(sentence, 'gltf', { rig }).buffer, '');
  const mesh = scene.getObjectByName('Mouth');
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  const error = worstError(rig, (name, time) => {
    mixer.setTime(time);
    return mesh.morphTargetInfluences[mesh.morphTargetDictionary[name]];
  });
  expect(error).toBeLessThan(0.006);
});

test.each(['vrm', 'oculus'])('three-vrm plays the VRM animation on %s expressions', async (rig) => {
  // It warns of the hips of any clip that has no body.
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const loader = new GLTFLoader().register((parser) => new VRMAnimationLoaderPlugin(parser));
  const { userData } = await loader.parseAsync(writeTrack(sentence, 'vrma', { rig }).buffer, '');
  expect(warn.mock.calls.filter(([message]) => !message.includes('hips'))).toEqual([]);
  warn.mockRestore();

  const manager = new VRMExpressionManager();
  const avatar = new Group().add(...createRig(rig).channels.map((name) => new VRMExpression(name)));
  for (const expression of avatar.children) manager.registerExpression(expression);
  const { preset, custom } = createVRMAnimationExpressionTracks(userData.vrmAnimations[0], manager);
  const mixer = new AnimationMixer(avatar);
  mixer.clipAction(new AnimationClip('line', -1, [...preset.values(), ...custom.values()])).play();
  const error = worstError(rig, (name, time) => {
    mixer.setTime(time);
    return manager.getValue(name);
  });
  expect(error).toBeLessThan(0.006);
});

test('a Live2D motion has exact counts, the right curves, and numbers that Cubism can parse', () => {
  const file = text(sentence, 'live2d');
  expect(file).not.toMatch(/\d[\]} e]/);
  const { Meta, Curves } = JSON.parse(file);
  const segments = Curves.reduce((sum, { Segments }) => sum + (Segments.length - 2) / 3, 0);
  expect(Meta).toMatchObject({
    CurveCount: 2,
    TotalSegmentCount: segments,
    TotalPointCount: segments + 2,
    Duration: sentence.duration,
    FadeInTime: 0,
  });
  const error = worstError('live2d', (name, time) => {
    const { Segments } = Curves.find(({ Id }) => Id === name);
    let at = 0;
    while (Segments[at + 3] < time) at += 3;
    const [t0, v0, type, t1, v1] = Segments.slice(at);
    expect(type).toBe(0);
    return v0 + ((v1 - v0) * (time - t0)) / (t1 - t0);
  });
  expect(error).toBeLessThan(0.006);
});

function readVmd(bytes) {
  const file = Buffer.from(bytes);
  expect(file.toString('latin1', 0, 30)).toBe('Vocaloid Motion Data 0002'.padEnd(30, '\0'));
  const count = file.readUInt32LE(54);
  expect([file.readUInt32LE(50), file.length]).toEqual([0, 58 + count * 23 + 16]);
  return Array.from({ length: count }, (_, i) => file.subarray(58 + i * 23)).map((key) => ({
    name: key.toString('hex', 0, key.indexOf(0)),
    frame: key.readUInt32LE(15),
    weight: key.readFloatLE(19),
  }));
}

test('a .vmd has Shift-JIS names, one key a frame, and every closure', () => {
  const keys = readVmd(writeTrack(sentence, 'vmd'));
  expect([...new Set(keys.map(({ name }) => name))]).toEqual(['82a0', '82a2', '82a4', '82a6', '82a8', '82f1']);
  expect(new Set(keys.map(({ name, frame }) => name + frame)).size).toBe(keys.length);
  const shut = keys.filter(({ name, weight }) => name === '82f1' && weight >= 0.9);
  for (const { start, end } of spansOf(SENTENCE).filter(({ viseme }) => viseme === 'PP')) {
    expect(shut.some(({ frame }) => frame / 30 >= start && frame / 30 <= end)).toBe(true);
  }
  expect(() => writeTrack(sentence, 'vmd', { rig: 'arkit' })).toThrow(/15 bytes/);
});

test('a clip cut off on an open mouth ends shut', () => {
  const open = readVmd(writeTrack(readTrack('0 D', { duration: 1 }), 'vmd', { style: 'crisp' })).filter(
    ({ name }) => name === '82a0',
  );
  expect(open.map(({ frame, weight }) => [frame, weight])).toEqual([
    [0, 1],
    [30, 1],
    [31, 0],
  ]);
});

test("people's text stays text in WebVTT and CSV", () => {
  const words = [{ text: '<b>R&D -->\n\nnow', start: 3661.5, end: 3661.5 }];
  expect(text({ ...sentence, words }, 'vtt')).toBe(
    'WEBVTT\n\n01:01:01.500 --> 01:01:01.501\n&lt;b&gt;R&amp;D --&gt; now\n',
  );
  const name = '=1+1,"x"';
  const rig = {
    format: 'lipstream.mapping',
    version: 1,
    name: 'mine',
    channels: [{ name }],
    visemes: { aa: { [name]: 1 } },
  };
  expect(text(sentence, 'csv', { rig }).split('\n')[0]).toBe(`time,"'=1+1,""x"""`);
});

test("Rhubarb's files come out in its own layout", () => {
  const track = { ...readTrack('0 X\n50 D\n270 X'), audio: 'a&b.wav' };
  expect(text(track, 'rhubarb-tsv')).toBe('0.00\tX\n0.05\tD\n0.27\tX\n');
  expect(text(track, 'dat', { fps: 100 })).toBe('MohoSwitch1\n1 rest\n6 AI\n28 rest\n');
  expect(text(track, 'rhubarb-json')).toContain('    { "start": 0.05, "end": 0.27, "value": "D" }\n');
  expect(text(track, 'rhubarb-xml')).toContain('<soundFile>a&amp;b.wav</soundFile>\n    <duration>0.27</duration>');
});
