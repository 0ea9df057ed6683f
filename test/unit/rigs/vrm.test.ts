import fc from 'fast-check';
import { createRangeOfMotion } from 'lipstream/rigs';
import { bindVrm } from 'lipstream/vrm';
import { Object3D, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { CHANNEL, EMOTIONS, FACE_LAYERS } from '../../../src/core/face-pose.js';
import { createFace } from '../../../src/face/face.js';
import { ARKIT, buildAvatar, facePoseOf, load, moved, OCULUS, poseOf, thrownBy, vowelVrm } from './avatars.js';

async function bind(bytes, options) {
  const { scene, vrm } = await load(bytes);
  const avatar = bindVrm(vrm, options);
  const show = (pose, seconds = 1) => {
    avatar.update(pose, seconds);
    vrm.update(seconds);
    return moved(scene, 'Face');
  };
  return { scene, vrm, avatar, show };
}

function happy(weights) {
  const pose = facePoseOf(weights);
  pose.emotions[0] = 1;
  return pose;
}

test.each([0, 1])('VRM %i speaks through its expressions, once each', async (version) => {
  const { avatar, show } = await bind(vowelVrm(version));
  expect(avatar.report).toMatchObject({ rig: 'vrm', missing: [], bound: { aa: ['expressions/aa'] } });
  for (const [viseme, letter] of Object.entries({ aa: 'A', I: 'I', U: 'U', E: 'E', O: 'O' })) {
    expect(show(poseOf({ [viseme]: 0.8 }))).toEqual({ [`Fcl_MTH_${letter}`]: 0.8 });
  }
  expect(show(poseOf({ PP: 1 }))).toEqual({});
});

test.each([0, 1])('VRM %i blinks, and turns head and eyes the way it faces', async (version) => {
  const { vrm, show } = await bind(vowelVrm(version));
  const pose = { ...facePoseOf(), head: { yaw: 0.1, pitch: 0.1, roll: 0 }, gaze: { yaw: 0.1, pitch: -0.1 } };
  pose.channels[CHANNEL.eyeBlinkLeft] = pose.channels[CHANNEL.eyeBlinkRight] = 1;
  expect(show(pose)).toEqual({ Fcl_EYE_Close: 1 });
  const facing = version ? 1 : -1;
  const aim = (bone) =>
    new Vector3(0, 0, facing).applyQuaternion(vrm.humanoid.getRawBoneNode(bone).getWorldQuaternion(new Quaternion()));
  expect(aim('head').x * facing).toBeCloseTo(0.1);
  expect(aim('head').y).toBeCloseTo(0.1);
  expect(aim('leftEye').x * facing).toBeGreaterThan(0.12);
  expect(aim('leftEye').y).toBeLessThan(0.08);
});

test('a look-at target keeps the eyes', async () => {
  const { vrm, avatar } = await bind(vowelVrm(1));
  Object.assign(vrm.lookAt, { target: new Object3D(), yaw: 7 });
  avatar.update({ ...facePoseOf(), gaze: { yaw: 0.1, pitch: 0 } });
  expect(vrm.lookAt.yaw).toBe(7);
});

test('15 bare morphs beat five expressions, outlast update() and obey overrides', async () => {
  const expressions = {
    aa: { morph: 'viseme_aa' },
    oh: { morph: 'viseme_O' },
    happy: { morph: 'Joy', overrideMouth: 'blend' },
  };
  const { vrm, avatar, show } = await bind(buildAvatar({ vrm: 1, meshes: { Face: [...OCULUS, 'Joy'] }, expressions }));
  expect(show(poseOf({ aa: 0.6, FF: 0.4 }))).toEqual({ viseme_aa: 0.6, viseme_FF: 0.4 });
  vrm.expressionManager.setValue('happy', 0.5);
  expect(show(poseOf({ FF: 1 }))).toEqual({ viseme_FF: 0.5, Joy: 0.5 });
  avatar.dispose();
  expect(show(poseOf({ FF: 1 }))).toEqual({ Joy: 0.5 });
  expect(vrm.expressionManager.expressions).toHaveLength(3);
  expect(vrm.expressionManager.mouthExpressionNames).toHaveLength(5);
});

test('expressions that bind nothing are passed over for morphs named on the primitive', async () => {
  const expressions = { a: {}, i: {}, u: {}, e: {}, o: {} };
  const { show } = await bind(buildAvatar({ vrm: 0, meshes: { Face: [...'AIUEO'] }, expressions }));
  expect(show(poseOf({ O: 1 }))).toEqual({ O: 1 });
  const { vrm } = await load(buildAvatar({ vrm: 0, meshes: { Face: ['Wink'] }, expressions }));
  expect(thrownBy(() => bindVrm(vrm)).code).toBe('no-mouth');
  expect(() => bindVrm(undefined)).toThrow(/VRMLoaderPlugin/);
});

test('a bare eyelid that some expression also binds still blinks', async () => {
  const meshes = { Face: [...OCULUS, 'blink_left', 'blink_right'] };
  const { show } = await bind(buildAvatar({ vrm: 1, meshes, expressions: { Wink: { morph: 'blink_left' } } }));
  const pose = facePoseOf({ PP: 1 });
  pose.channels[CHANNEL.eyeBlinkLeft] = 1;
  expect(show(pose)).toEqual({ viseme_PP: 1, blink_left: 1 });
});

test('"perfect sync" expressions are used, and count as the mouth', async () => {
  const expressions = Object.fromEntries(ARKIT.map((morph) => [morph[0].toUpperCase() + morph.slice(1), { morph }]));
  const { vrm, avatar, show } = await bind(buildAvatar({ vrm: 1, meshes: { Face: ARKIT }, expressions }));
  expect(avatar.report.bound.jawOpen).toEqual(['expressions/JawOpen']);
  expect(show(poseOf({ aa: 1 })).jawOpen).toBe(0.58);
  expect(vrm.expressionManager.mouthExpressionNames).toContain('JawOpen');
});

test('binary vowels show the winner in full, even when none passes a half', async () => {
  const { show } = await bind(vowelVrm(1, { vowel: { isBinary: true } }));
  expect(show(poseOf({ O: 0.45, aa: 0.3, E: 0.25 }))).toEqual({ Fcl_MTH_O: 1 });
  expect(show(poseOf({ PP: 0.9, O: 0.1 }), 0.01)).toEqual({});
  expect(show(poseOf({ FF: 1 }))).toEqual({});
});

test('full happy plus speech is tempered on request, and blink and gaze are left alone', async () => {
  for (const [temper, joy] of [
    [undefined, 1],
    [0.7, 0.3],
  ]) {
    const { vrm, show } = await bind(vowelVrm(1), { temper });
    vrm.expressionManager.setValue('happy', 1);
    vrm.expressionManager.setValue('blink', 0.25);
    vrm.lookAt.yaw = 12;
    expect(show(poseOf({ aa: 1 }))).toEqual({ Fcl_MTH_A: 1, Fcl_ALL_Joy: joy, Fcl_EYE_Close: 0.25 });
    expect(show(poseOf())).toEqual({ Fcl_ALL_Joy: 1, Fcl_EYE_Close: 0.25 });
    expect(vrm.lookAt.yaw).toBe(12);
  }
});

test("a face pose's emotion gives way to speech, and wholly where it would mute the mouth", async () => {
  const plain = await bind(vowelVrm(1));
  expect(plain.show(happy({ aa: 1 }))).toEqual({ Fcl_MTH_A: 1, Fcl_ALL_Joy: 0.4 });
  const blocked = await bind(vowelVrm(1, { happy: { overrideMouth: 'block' } }));
  expect(blocked.show(happy({ aa: 1 }))).toEqual({ Fcl_MTH_A: 1 });
  expect(blocked.show(happy())).toEqual({ Fcl_ALL_Joy: 1 });
  expect(blocked.avatar.report.notes).toEqual([expect.stringContaining('"happy" mutes the mouth')]);
});

test('no emotion, mask or tier switch makes a morph leave its range or pop', async () => {
  const avatars = [vowelVrm(1), buildAvatar({ vrm: 1, meshes: { Face: ARKIT } })];
  const change = fc.oneof(
    fc.constantFrom('neutral', ...EMOTIONS).map((emotion) => (face) => face.emote(emotion)),
    fc.subarray([...FACE_LAYERS]).map((mask) => (face) => face.configure({ mask })),
    fc.constantFrom('full', 'mouth', 'jaw').map((tier) => (face) => face.configure({ tier })),
  );
  const changes = fc.array(fc.tuple(change, fc.integer({ min: 1, max: 40 })), { minLength: 8, maxLength: 16 });
  const routine = createRangeOfMotion();
  const check = async (bytes, script, seed) => {
    const [{ show }, face] = [await bind(bytes), createFace({ seed })];
    let [before, frame] = [{}, 0];
    for (const [act, frames] of script) {
      act(face);
      for (const end = frame + frames; frame < end; frame++) {
        const now = show(face.update(routine.sample(frame / 60), 1 / 60), 1 / 60);
        for (const name of Object.keys({ ...before, ...now })) {
          const value = now[name] ?? 0;
          // Blinks and glances are meant to be quick.
          const limit = /eye/i.test(name) ? 0.5 : 0.25;
          if (!(value >= 0 && value <= 1 && Math.abs(value - (before[name] ?? 0)) < limit)) {
            throw new Error(`${name} went from ${before[name]} to ${value}`);
          }
        }
        before = now;
      }
    }
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...avatars), changes, fc.nat(), check), { seed: 3, numRuns: 40 });
});
