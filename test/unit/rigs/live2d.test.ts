import { bindLive2D } from 'lipstream/live2d';
import { expect, test } from 'vitest';
import { CHANNEL } from '../../../src/core/face-pose.js';
import { facePoseOf, poseOf, thrownBy } from './avatars.js';
import { fakeModel } from './cubism.js';

const USUAL = ['ParamAngleX', 'ParamEyeLOpen', 'ParamMouthForm', 'ParamMouthOpenY'];

test.each([30, 60, 144])('speech wins over an idle motion and hands back smoothly at %i fps', (fps) => {
  const model = fakeModel(USUAL);
  const avatar = bindLive2D(model);
  const run = (weights, seconds) =>
    Array.from({ length: Math.round(seconds * fps) }, () => {
      avatar.update(poseOf(weights), 1 / fps);
      return model.frame({ ParamMouthOpenY: 0.8 }).ParamMouthOpenY;
    });
  expect(run({}, 0.2).at(-1)).toBe(0.8);
  expect(run({ PP: 1 }, 0.2).at(-1)).toBe(0);
  expect(run({ aa: 1 }, 0.1).at(-1)).toBe(1);
  const back = [0, ...run({}, 0.5)];
  expect(back[fps / 6]).toBeCloseTo(0.3, 1);
  expect(back.at(-1)).toBe(0.8);
  expect(Math.max(...back.slice(1).map((value, i) => Math.abs(value - back[i])))).toBeLessThan(3.2 / fps);
  run({ PP: 1 }, 0.2);
  avatar.dispose();
  expect(model.frame().ParamMouthOpenY).toBe(0.8);
});

test.each([
  ['live2d', USUAL, undefined, { ParamMouthOpenY: 0.3, ParamMouthForm: 0 }],
  ['live2d', ['PARAM_MOUTH_OPEN_Y', 'PARAM_MOUTH_FORM'], [], { PARAM_MOUTH_OPEN_Y: 0.3, PARAM_MOUTH_FORM: 0 }],
  ['live2d', [...USUAL, 'Beak'], ['Beak'], { Beak: 0.3, ParamMouthOpenY: 0 }],
  [
    'live2d-vowels',
    [...[...'AIUEO'].map((vowel) => `Param${vowel}`), ...USUAL],
    ['ParamA'],
    { ParamU: 1, ParamA: 0, ParamMouthOpenY: 1 },
  ],
])('finds the %s rig among %j', (rig, ids, lipSyncIds, expected) => {
  const model = fakeModel(ids, lipSyncIds);
  const avatar = bindLive2D(model);
  avatar.update(poseOf({ U: 1 }), 1);
  expect(avatar.report.rig).toBe(rig);
  expect(model.frame()).toMatchObject(expected);
});

test.each([1, 0.4, 0, -1])("the form rests at the model's own %d on P, and is never pushed into a frown", (own) => {
  const model = fakeModel(USUAL);
  const avatar = bindLive2D(model);
  const formOn = (viseme) => {
    avatar.update(poseOf({ [viseme]: 1 }), 1);
    return model.frame({ ParamMouthForm: own }).ParamMouthForm;
  };
  expect(formOn('PP')).toBeCloseTo(own, 5);
  expect(formOn('U')).toBeCloseTo(Math.min(own, 0), 5);
  expect(formOn('I')).toBeCloseTo(Math.min(1, own + 1), 5);
});

test('a bare CubismModel is written at once, and writes do not pile up', () => {
  const model = fakeModel(USUAL);
  const avatar = bindLive2D(model.internalModel.coreModel);
  const pose = { ...facePoseOf({ aa: 0.5 }), head: { yaw: Math.PI / 18, pitch: 0, roll: 0 } };
  pose.channels[CHANNEL.eyeBlinkLeft] = 0.5;
  for (let frame = 0; frame < 5; frame++) avatar.update(pose, 0.01);
  expect(model.read()).toMatchObject({ ParamMouthOpenY: 0.5, ParamAngleX: 10, ParamEyeLOpen: 0.5 });
  pose.masked.head = true;
  avatar.update(pose, 0.01);
  expect(model.read().ParamAngleX).toBe(0);
  avatar.dispose();
  expect(model.read()).toMatchObject({ ParamMouthOpenY: 0, ParamEyeLOpen: 1 });
});

test('a model with no mouth, or from Cubism 2, is refused', () => {
  expect(thrownBy(() => bindLive2D(fakeModel(['ParamAngleX']))).code).toBe('no-mouth');
  expect(() => bindLive2D({ internalModel: { coreModel: {} } })).toThrow(/Cubism 3 or later/);
});
