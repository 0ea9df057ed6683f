import { createVRMAnimationClip, VRMAnimationLoaderPlugin, VRMLookAtQuaternionProxy } from '@pixiv/three-vrm-animation';
import validator from 'gltf-validator';
import { bake } from 'lipstream/bake';
import { bindThree } from 'lipstream/three';
import { animateAvatar, createPlayer, openAvatar, posesOf, readTrack, writeTrack } from 'lipstream/tracks';
import { bindVrm } from 'lipstream/vrm';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { AnimationMixer, Matrix4, Quaternion, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, test } from 'vitest';
import { ARKIT, arkitOnly, buildAvatar, load, mouthless, OCULUS, packGlb, vowelVrm } from '../rigs/avatars.js';
import { SENTENCE, sentence, spansOf, text, weight } from './support.js';

const TIMES = Array.from({ length: 40 }, (_, i) => i * 0.07);
const LINE = [{ name: 'line', track: sentence }];

function unpack(file) {
  const bytes = Buffer.from(file);
  const end = 20 + bytes.readUInt32LE(12);
  return { json: JSON.parse(bytes.toString('utf8', 20, end)), binary: bytes.subarray(end + 8) };
}

function edited(file, edit) {
  const { json, binary } = unpack(file);
  edit(json);
  return packGlb(json, binary);
}

async function errorsOf(file) {
  const { issues } = await validator.validateBytes(new Uint8Array(file));
  return issues.messages.filter(({ severity }) => severity === 0).map(({ code, pointer }) => `${code} ${pointer}`);
}

async function play(file) {
  const { scene, animations } = await new GLTFLoader().parseAsync(file.buffer, '');
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  return { scene, mixer, animations };
}

function stateOf(scene) {
  const values = [];
  scene.traverse(({ morphTargetInfluences = [], name, quaternion }) => {
    values.push(...morphTargetInfluences, ...(name === 'jaw' ? quaternion.toArray() : []));
  });
  return values;
}

const turnedJaw = edited(buildAvatar({ meshes: { Body: [] }, jaw: true }), ({ nodes }) => {
  const turn = new Quaternion().setFromAxisAngle(new Vector3(0.6, 0, 0.8), 2.9);
  const jaw = nodes.find(({ name }) => name === 'jaw');
  jaw.matrix = new Matrix4().compose(new Vector3(0, 1, 0), turn, new Vector3(2, 2, 2)).toArray();
  jaw.translation = undefined;
});

describe('an avatar with clips', () => {
  test.each([
    ['prefixed visemes', buildAvatar({ meshes: { Face: OCULUS.map((name) => `blendShape1.${name}`) } })],
    ['ARKit shapes on a face and its teeth', arkitOnly()],
    ['a jaw bone that is placed by a matrix', turnedJaw],
    ['VRM 0.x', vowelVrm(0)],
    ['VRM 1.0', vowelVrm(1)],
  ])('moves as the live binding does, and is otherwise whole: %s', async (_, file) => {
    const talking = animateAvatar(await openAvatar(file), LINE);
    const { scene, mixer } = await play(talking);
    const live = await load(file);
    const binding = live.vrm ? bindVrm(live.vrm) : bindThree(live.scene);
    const player = createPlayer(sentence);
    const rest = stateOf(scene);
    let furthest = 0;
    for (const time of TIMES) {
      mixer.setTime(time);
      binding.update(player.sample(time), 0.07);
      live.vrm?.expressionManager.update();
      const expected = stateOf(live.scene);
      stateOf(scene).forEach((value, i) => {
        expect(Math.abs(value - expected[i])).toBeLessThan(0.007);
        furthest = Math.max(furthest, Math.abs(value - rest[i]));
      });
    }
    expect(furthest).toBeGreaterThan(0.05);
    const [before, after] = [file, talking].map(unpack);
    expect([after.json.extensions, after.json.meshes]).toEqual([before.json.extensions, before.json.meshes]);
    expect(after.binary.subarray(0, before.binary.length).equals(before.binary)).toBe(true);
    expect(await errorsOf(talking)).toEqual(await errorsOf(file));
  });

  test("keeps a body's own shape, and earlier clips", async () => {
    const file = edited(buildAvatar({ meshes: { Face: ['Tall', ...OCULUS] } }), ({ meshes }) => {
      meshes[0].weights = [0.75, ...OCULUS.map(() => 0)];
    });
    const first = await openAvatar(animateAvatar(await openAvatar(file), LINE));
    const { scene, mixer, animations } = await play(animateAvatar(first, [{ name: 'more', track: sentence }]));
    mixer.setTime(0.5);
    expect([animations.map(({ name }) => name), stateOf(scene)[0]]).toEqual([['line', 'more'], 0.75]);
    expect(() => animateAvatar(first, LINE)).toThrow(/"line" already/);
  });

  test('keeps meshopt compression, or takes it off on request', async () => {
    await MeshoptEncoder.ready;
    const { json, binary } = unpack(arkitOnly());
    const count = binary.length / 4;
    const encoded = MeshoptEncoder.encodeGltfBuffer(binary, count, 4, 'ATTRIBUTES');
    const name = 'EXT_meshopt_compression';
    const range = { buffer: 0, byteLength: encoded.length, byteStride: 4, count, mode: 'ATTRIBUTES' };
    json.buffers = [
      { byteLength: encoded.length },
      { byteLength: binary.length, extensions: { [name]: { fallback: true } } },
    ];
    json.bufferViews = [{ buffer: 1, byteLength: binary.length, extensions: { [name]: range } }];
    json.extensionsUsed = json.extensionsRequired = [name];
    const file = packGlb(json, Buffer.concat([encoded, Buffer.alloc(-encoded.length & 3)]));
    const kept = unpack(animateAvatar(await openAvatar(file), LINE));
    expect([kept.json.bufferViews[0], kept.json.buffers[1]]).toEqual([json.bufferViews[0], json.buffers[1]]);
    expect(kept.binary.subarray(0, encoded.length).equals(encoded)).toBe(true);
    const plain = unpack(animateAvatar(await openAvatar(file, { decompress: true }), LINE));
    expect([plain.json.extensionsRequired, plain.binary.subarray(0, binary.length).equals(binary)]).toEqual([
      undefined,
      true,
    ]);
  });

  test('takes in the files that a .gltf names', async () => {
    const { json, binary } = unpack(arkitOnly());
    json.buffers[0].uri = 'my%20face.bin';
    const file = Buffer.from(JSON.stringify(json));
    const avatar = await openAvatar(file, { readFile: async (path) => ({ 'my face.bin': binary })[path] });
    expect(stateOf((await play(animateAvatar(avatar, LINE))).scene)).toHaveLength(ARKIT.length + 2);
    await expect(openAvatar(file)).rejects.toThrow(/needs another file, "my face.bin"/);
  });

  test.each([
    [(json) => json.nodes[2].children.push(0), /circle/],
    [(json) => Object.assign(json.bufferViews[0], { byteLength: 1e9 }), /cut off/],
    [(json) => Object.assign(json, { nodes: [null] }), /cannot be read/],
  ])('refuses a broken file', async (edit, message) => {
    await expect(openAvatar(edited(arkitOnly(), edit))).rejects.toMatchObject({
      code: 'invalid-avatar',
      message: expect.stringMatching(message),
    });
  });
});

const model3 = (Ids, DisplayInfo?) =>
  Buffer.from(JSON.stringify({ FileReferences: { Moc: 'a.moc3', DisplayInfo }, Groups: [{ Name: 'LipSync', Ids }] }));
const idsOf = (options) => JSON.parse(text(sentence, 'live2d', options)).Curves.map(({ Id }) => Id);
const tableOf = (track, options) => {
  const [names, ...rows] = text(track, 'csv', options)
    .trim()
    .split('\n')
    .map((row) => row.split(','));
  return Object.fromEntries(names.map((name, c) => [name, rows.map((row) => Number(row[c]))]));
};

describe('other exports', () => {
  test("have the avatar's own names, and its tuning", async () => {
    const avatar = await openAvatar(buildAvatar({ meshes: { Face: OCULUS.map((name) => `Mesh.${name}`) } }));
    const peak = (tuning) => Math.max(...tableOf(sentence, { avatar, tuning })['Mesh.viseme_aa']);
    expect(peak({ gain: 0.5 }) / peak(undefined)).toBeCloseTo(0.5, 1);
    expect(idsOf({ avatar: await openAvatar(model3(['PARAM_MOUTH_OPEN_Y'])) })).toEqual([
      'PARAM_MOUTH_OPEN_Y',
      'PARAM_MOUTH_FORM',
    ]);
    const vowels = [...'AIUEO'].map((vowel) => `Param${vowel}`);
    const readFile = async () => Buffer.from(JSON.stringify({ Parameters: vowels.map((Id) => ({ Id })) }));
    expect(idsOf({ avatar: await openAvatar(model3(['ParamA'], 'a.cdi3.json'), { readFile }) })).toEqual(vowels);
  });

  const painted = edited(vowelVrm(1), ({ extensions }) => {
    for (const expression of Object.values(extensions.VRMC_vrm.expressions.preset)) {
      Object.assign(expression, { morphTargetBinds: [], textureTransformBinds: [{ material: 0 }] });
    }
  });
  test.each([
    [mouthless(), 'gltf', /no usable mouth/],
    [arkitOnly(), 'vrma', /would move nothing.*gltf/],
    [arkitOnly(), 'live2d', /would move nothing/],
    [model3(['ParamMouthOpenY']), 'gltf', /would move nothing.*live2d/],
    [buildAvatar({ vrm: 1, meshes: { Face: ARKIT } }), 'vrma', /only expressions/],
    [painted, 'gltf', /only materials.*vrma/],
  ])('are refused where they would move nothing', async (file, format, message) => {
    const avatar = await openAvatar(file);
    expect(() => writeTrack(sentence, format, { avatar })).toThrow(message);
  });
});

describe('a performance', () => {
  const long = { ...sentence, duration: 12, emotions: [{ start: 6, emotion: 'sad' }] };
  const perform = { emotion: 'happy' };

  test('blinks, looks, nods and changes its mood, from rest to rest', () => {
    const { time, ...table } = tableOf(long, { perform, fps: 30 });
    for (const name of ['eyeBlinkLeft', 'browInnerUp', 'headPitch', 'gazeYaw']) {
      expect(Math.max(...table[name].map(Math.abs))).toBeGreaterThan(0.7);
    }
    expect([table.mouthSmileLeft[150] > 0.5, table.mouthSmileLeft[270], table.mouthFrownLeft[270] > 0.5]).toEqual([
      true,
      0,
      true,
    ]);
    for (const values of Object.values(table)) expect([values[0], values.at(-1)]).toEqual([0, 0]);
    expect(Object.keys(tableOf(long, { perform: { mask: ['head', 'blink'] } })).join()).not.toMatch(/head|Blink/);
  });

  test.each(['gltf', 'vrma', 'live2d', 'vmd', 'csv'])('is the same %s for the same seed', async (format) => {
    const [first, again, other] = [1, 1, 2].map((seed) =>
      Buffer.from(writeTrack(sentence, format, { perform: { seed } })),
    );
    expect([first.equals(again), first.equals(other)]).toEqual([true, false]);
    if (format === 'gltf' || format === 'vrma') expect(await errorsOf(first)).toEqual([]);
  });

  test.each([0, 1])('turns the head and eyes of a VRM %s as the live binding does, from a .vrma', async (version) => {
    const loader = new GLTFLoader().register((parser) => new VRMAnimationLoaderPlugin(parser));
    const { userData } = await loader.parseAsync(writeTrack(long, 'vrma', { perform }).buffer, '');
    const [{ vrm }, { vrm: live }] = [await load(vowelVrm(version)), await load(vowelVrm(version))];
    vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: 'look' }));
    const mixer = new AnimationMixer(vrm.scene);
    mixer.clipAction(createVRMAnimationClip(userData.vrmAnimations[0], vrm)).play();
    const binding = bindVrm(live);
    let frame = 0;
    for (const pose of posesOf(long, { perform })) {
      binding.update(pose, 0.01);
      if (frame++ % 100 !== 50) continue;
      mixer.setTime((frame - 1) / 100);
      const [ours, theirs] = [vrm, live].map(({ humanoid }) => humanoid.getNormalizedBoneNode('head').quaternion);
      expect(ours.angleTo(theirs)).toBeLessThan(0.004);
      expect(Math.hypot(vrm.lookAt.yaw - live.lookAt.yaw, vrm.lookAt.pitch - live.lookAt.pitch)).toBeLessThan(2);
      expect(vrm.expressionManager.getValue('happy')).toBeCloseTo(live.expressionManager.getValue('happy'), 1);
    }
  });

  test('reaches the bones of a .vmd and the parameters of a Live2D motion', () => {
    const file = Buffer.from(writeTrack(long, 'vmd', { perform }));
    const namesOf = (at, size) => {
      const keys = Array.from({ length: file.readUInt32LE(at) }, (_, i) => file.subarray(at + 4 + i * size));
      return [...new Set(keys.map((key) => new TextDecoder('shift_jis').decode(key.subarray(0, key.indexOf(0)))))];
    };
    expect(namesOf(50, 111)).toEqual(['頭', '両目']);
    expect(namesOf(54 + 111 * file.readUInt32LE(50), 23)).toEqual(expect.arrayContaining(['あ', 'まばたき', 'にこり']));
    const { Curves } = JSON.parse(text(long, 'live2d', { perform }));
    const valuesOf = (id) => Curves.find(({ Id }) => Id === id).Segments.filter((_, i) => i % 3 === 1);
    expect([valuesOf('ParamEyeLOpen')[0], Math.min(...valuesOf('ParamEyeLOpen')) < 0.1]).toEqual([1, true]);
    expect(Math.max(...valuesOf('ParamAngleY').map(Math.abs))).toBeGreaterThan(2);
  });

  test("takes emotions from a transcript's tags, and keeps them in our JSON", async () => {
    const words = ['one', 'two', 'three'].map((word, i) => ({ text: word, start: i, end: i + 0.5 }));
    const { track } = await bake({ timings: { words }, text: '[Happy] One [laughs] two. [sad]Three' });
    expect(readTrack(writeTrack(track, 'json')).emotions).toEqual([
      { start: 0, emotion: 'happy' },
      { start: 1.8, emotion: 'sad' },
    ]);
  });
});

test('posesOf gives a frame with shut lips for each closure, even at 12 fps', () => {
  const shut = Array.from(posesOf(sentence, { fps: 12 }), (pose) => weight(pose, 'PP') > 0.8);
  expect(shut).toHaveLength(Math.ceil(sentence.duration * 12));
  for (const { start, end } of spansOf(SENTENCE).filter(({ viseme }) => viseme === 'PP')) {
    expect(shut[Math.floor((start + end) * 6)] || shut[Math.ceil((start + end) * 6)]).toBe(true);
  }
});
