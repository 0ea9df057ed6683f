import { presets } from 'lipstream/rigs';
import { bindThree } from 'lipstream/three';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { CHANNEL } from '../../../src/core/face-pose.js';
import {
  ARKIT,
  arkitOnly,
  buildAvatar,
  facePoseOf,
  load,
  mouthless,
  moved,
  OCULUS,
  poseOf,
  refusal,
  thrownBy,
  vowelVrm,
} from './avatars.js';

const sceneOf = async (options) => (await load(buildAvatar(options))).scene;
const VRCHAT = 'sil pp ff th dd kk ch ss nn rr aa ee ih oh ou'.split(' ');
const namesOf = (preset) => presets[preset].channels.map(({ name }) => name);
const capital = (name) => name[0].toUpperCase() + name.slice(1);

describe('detecting the rig', () => {
  test.each([
    ['oculus', 'viseme_O', [...ARKIT, ...OCULUS]],
    ['oculus', 'vrc.v_oh', VRCHAT.map((name) => `vrc.v_${name}`)],
    ['oculus', 'char:blendShape1.vrc_v_oh', VRCHAT.map((name) => `char:blendShape1.vrc_v_${name}`)],
    ['oculus', 'Viseme_OH', VRCHAT.map((name) => `Viseme_${name.toUpperCase()}`)],
    ['oculus', 'AA_VI_13_O', OCULUS.map((name, i) => name.replace('viseme', `AA_VI_${String(i).padStart(2, '0')}`))],
    ['arkit', 'AK_5_MouthFunnel', ARKIT.map((name, i) => `AK_${i + 1}_${capital(name)}`)],
    ['arkit', 'mouthFunnel', ARKIT.map((name) => name.replace(/(L)eft$|(R)ight$/, '_$1$2'))],
    ['vrm', 'Face.M_F00_000_00_Fcl_MTH_O', [...'AIUEO'].map((letter) => `Face.M_F00_000_00_Fcl_MTH_${letter}`)],
    ['mmd', 'お', [...'あいうえお']],
    ['character-creator', 'V_Tight_O', namesOf('character-creator')],
    ['character-creator-direct', 'Oh', namesOf('character-creator-direct')],
    [
      'character-generator',
      'h_expressions.UW_U_h',
      namesOf('character-generator').map((name) => `h_expressions.${name}`),
    ],
    ['jaw', 'Mouth_Open', ['Mouth_Open', 'EyeOpen', 'E']],
  ])('%s, with O on %s', async (rig, morph, names) => {
    const scene = await sceneOf({ meshes: { Face: names } });
    const avatar = bindThree(scene);
    avatar.update(poseOf({ O: 1 }));
    expect(avatar.report).toMatchObject({ rig, borrowed: rig === 'mmd' ? ['PP'] : [] });
    expect(moved(scene, 'Face')[morph]).toBeGreaterThan(0.5);
  });

  test('every mesh moves, by its own indices, and what is missing is listed', async () => {
    const Face = OCULUS.filter((name) => name !== 'viseme_nn');
    const scene = await sceneOf({
      meshes: { Face, Teeth: ['viseme_U', 'viseme_aa'], Tongue: ['viseme_DD'], Hair: [] },
    });
    const avatar = bindThree(scene);
    avatar.update(poseOf({ aa: 0.75, nn: 0.25 }));
    expect(moved(scene, 'Face')).toEqual({ viseme_aa: 0.75, viseme_DD: 0.25 });
    expect(moved(scene, 'Teeth')).toEqual({ viseme_aa: 0.75 });
    expect(moved(scene, 'Tongue')).toEqual({ viseme_DD: 0.25 });
    expect(avatar.report).toMatchObject({ missing: ['viseme_nn'], borrowed: ['nn'] });
    expect(avatar.report.bound.viseme_aa).toEqual(['Face/viseme_aa', 'Teeth/viseme_aa']);
    avatar.dispose();
    avatar.update(poseOf({ aa: 1 }));
    expect(moved(scene, 'Face')).toEqual({});
  });

  test('speech never lands on a name that merely contains a viseme', async () => {
    const scene = await sceneOf({ meshes: { Face: OCULUS, Eyes: ['EyeOpen', 'Eye.O', 'Brow.U', 'E.001', 'Look_I'] } });
    expect(Object.values(bindThree(scene).report.bound).flat().join()).not.toContain('Eyes');
  });

  test('a face with no mouth is refused, with what it lacks and what it has', async () => {
    const { scene } = await load(mouthless());
    expect(thrownBy(() => bindThree(scene))).toEqual(
      refusal('no-mouth', expect.stringMatching(/Missing: Oculus.*EyeOpen, Eye\.O.*pass a mapping/)),
    );
    const bare = await sceneOf({ meshes: { Face: [] } });
    expect(() => bindThree(bare)).toThrow(/no morph targets at all/);
    expect(thrownBy(() => bindThree({ scene })).code).toBe('invalid-avatar');
  });

  test('a mapping and a corrective reach shapes that no preset names', async () => {
    const scene = await sceneOf({ meshes: { Face: ['Gape', 'Kiss', 'GapeKiss'] } });
    const visemes = { aa: { Gape: 1 }, U: { Kiss: 1 } };
    const mapping = {
      format: 'lipstream.mapping',
      version: 1,
      channels: [{ name: 'Gape' }, { name: 'Kiss' }],
      visemes,
    };
    const correctives = ['GapeKiss', 'Gone'].map((channel) => ({ channel, when: ['Gape', 'Kiss'] }));
    const avatar = bindThree(scene, { mapping, tuning: { correctives } });
    avatar.update(poseOf({ aa: 0.5, U: 0.5 }));
    expect(moved(scene, 'Face')).toEqual({ Gape: 0.5, Kiss: 0.5, GapeKiss: 0.25 });
    expect(avatar.report.notes).toEqual([expect.stringContaining('"Gone"')]);
  });

  test('a three-vrm model is pointed to its own binding', async () => {
    expect(bindThree((await load(vowelVrm(1))).scene).report.notes[0]).toContain('bindVrm');
  });
});

describe('bones', () => {
  /** Where a direction that was fixed to the bone at the time of this call points later. */
  function follow(bone, direction) {
    const local = direction.clone().applyQuaternion(bone.getWorldQuaternion(new Quaternion()).invert());
    return () => local.clone().applyQuaternion(bone.getWorldQuaternion(new Quaternion()));
  }

  test.each([0, 2, Math.PI])(
    'the jaw drops and the head turns, on odd bone axes and a body turned by %f',
    async (turn) => {
      const scene = await sceneOf({ meshes: { Face: [] }, jaw: true });
      const [hips, head, jaw] = ['hips', 'head', 'jaw'].map((name) => scene.getObjectByName(name));
      hips.rotation.y = turn;
      jaw.rotation.set(1, 2, 0.5);
      const [left, forward] = [new Vector3(1, 0, 0), new Vector3(0, 0, 1)].map((axis) =>
        axis.applyEuler(hips.rotation),
      );
      const [chin, nose, crown] = [follow(jaw, forward), follow(head, forward), follow(head, new Vector3(0, 1, 0))];
      const avatar = bindThree(scene);
      expect(avatar.report.bound).toEqual({ jawOpen: ['bone jaw'] });
      for (let frame = 0; frame < 3; frame++) avatar.update(poseOf({ aa: 1 }));
      expect(chin().y).toBeCloseTo(-Math.sin(0.3));

      avatar.update({ ...facePoseOf(), head: { yaw: 0.1, pitch: 0.05, roll: -0.08 } });
      expect(nose().dot(left)).toBeCloseTo(0.1);
      expect(nose().y).toBeCloseTo(0.05, 1.8);
      expect(crown().dot(left)).toBeCloseTo(-0.08);
      avatar.dispose();
      expect(chin().distanceTo(forward)).toBeLessThan(1e-9);
    },
  );

  test('the head turns on top of an animation', async () => {
    const { scene } = await load(arkitOnly());
    const [avatar, head] = [bindThree(scene), scene.getObjectByName('head')];
    const pose = { ...facePoseOf(), head: { yaw: 0.1, pitch: 0, roll: 0 } };
    avatar.update(pose);
    head.rotation.set(0, 0.5, 0);
    avatar.update(pose);
    expect(head.rotation.y).toBeCloseTo(0.6);
  });

  test("Character Creator's jaw bone carries the teeth", async () => {
    const scene = await sceneOf({ meshes: { Body: namesOf('character-creator') }, jaw: true });
    scene.getObjectByName('jaw').name = 'CC_Base_JawRoot';
    expect(bindThree(scene).report.bound.Jaw_Open).toEqual(['Body/Jaw_Open', 'bone CC_Base_JawRoot']);
  });
});

describe('the rest of the face', () => {
  async function arkit(options) {
    const { scene } = await load(arkitOnly());
    const { morphTargetInfluences, morphTargetDictionary } = scene.getObjectByName('Face');
    const set = (name, value) => {
      morphTargetInfluences[morphTargetDictionary[name]] = value;
    };
    return { avatar: bindThree(scene, options), set, now: () => moved(scene, 'Face') };
  }

  test('is never written for a plain pose', async () => {
    const { avatar, set, now } = await arkit();
    const own = { eyeBlinkLeft: 0.3, eyeLookUpRight: 0.2, mouthSmileLeft: 1, browInnerUp: 0.4 };
    for (const [name, value] of Object.entries(own)) set(name, value);
    avatar.update(poseOf({ I: 0.5, aa: 0.5 }), 1);
    avatar.dispose();
    expect(now()).toEqual(own);
  });

  test('follows a face pose, but leaves a masked layer to its owner', async () => {
    const { avatar, set, now } = await arkit();
    const pose = facePoseOf({ aa: 0.5 });
    for (const name of ['eyeBlinkLeft', 'browInnerUp', 'jawOpen']) pose.channels[CHANNEL[name]] = 0.5;
    avatar.update(pose);
    expect(now()).toMatchObject({ eyeBlinkLeft: 0.5, browInnerUp: 0.5, jawOpen: 0.79 });
    pose.masked.blink = true;
    set('eyeBlinkLeft', 0.9);
    avatar.update(pose);
    expect(now().eyeBlinkLeft).toBe(0.9);
    avatar.update(poseOf());
    expect(now()).toEqual({ eyeBlinkLeft: 0.9 });
  });

  test("`temper` makes the app's own smile give way to speech and come back", async () => {
    const { avatar, set, now } = await arkit({ temper: 0.5 });
    set('mouthSmileLeft', 0.8);
    const smileOn = (weights) => {
      for (let frame = 0; frame < 60; frame++) avatar.update(poseOf(weights), 1 / 60);
      return now().mouthSmileLeft;
    };
    expect([smileOn({ aa: 1 }), smileOn({ PP: 1 }), smileOn({})]).toEqual([0.4, 0.2, 0.8]);
  });
});
