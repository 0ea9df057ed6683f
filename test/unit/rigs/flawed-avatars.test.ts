import { VRMUtils } from '@pixiv/three-vrm';
import { presets } from 'lipstream/rigs';
import { bindThree } from 'lipstream/three';
import { bindVrm } from 'lipstream/vrm';
import { expect, test } from 'vitest';
import { planAvatar } from '../../../src/avatars/detection/plan.js';
import { readGltf } from '../../../src/avatars/gltf/file.js';
import { readInventory } from '../../../src/avatars/gltf/inventory.js';
import { ARKIT, buildAvatar, load, moved, OCULUS, poseOf, refusal, thrownBy } from './avatars.js';

const VOWELS = Object.fromEntries(
  ['aa', 'ih', 'ou', 'ee', 'oh'].map((name, i) => [name, { morph: `Fcl_MTH_${'AIUEO'[i]}` }]),
);
const MORPHS = Object.values(VOWELS).map(({ morph }) => morph);
const vroid = (more, drops) =>
  buildAvatar({ vrm: 1, meshes: { Face: [...MORPHS, ...more] }, expressions: VOWELS, drops });

/** The report of the binding, which that of the file alone must agree with. */
async function bound(bytes) {
  const { scene, vrm } = await load(bytes);
  const binding = vrm ? bindVrm(vrm) : bindThree(scene);
  const read = async (start, length) => bytes.subarray(start, start + length);
  const { rig, notes, missing } = planAvatar(readInventory(await readGltf({ size: bytes.length, read })), {}).report;
  expect(binding.report).toMatchObject({ rig, notes, missing });
  const show = (weights) => {
    binding.update(poseOf(weights), 0);
    vrm?.update(0);
    return moved(scene, 'Face');
  };
  return { ...binding.report, show };
}

test('ARKit shapes win over vowels while they move, and lose when the jaw is empty', async () => {
  expect((await bound(vroid(ARKIT))).rig).toBe('arkit');
  const { rig, notes, show } = await bound(vroid(ARKIT, { jawOpen: 0 }));
  expect([rig, show({ aa: 1 })]).toEqual(['vrm', { Fcl_MTH_A: 1 }]);
  expect(notes).toEqual(['These shapes move nothing: jawOpen. So the arkit rig is passed over.']);
});

test('a PP that is a copy of U is not used, and an empty FF borrows', async () => {
  const { rig, notes, show } = await bound(vroid(OCULUS, { viseme_PP: 0.3, viseme_FF: 0 }));
  expect([rig, show({ PP: 1 })]).toEqual(['oculus', { viseme_sil: 1 }]);
  expect(show({ FF: 1 })).toMatchObject({ viseme_I: 0.15 });
  expect(notes.join(' ')).toMatch(/move nothing: viseme_FF\. viseme_PP is a copy of viseme_U/);
});

test('a jaw bone stands in for an empty jawOpen', async () => {
  const { bound: targets } = await bound(buildAvatar({ meshes: { Face: ARKIT }, jaw: true, drops: { jawOpen: 0 } }));
  expect(targets.jawOpen).toContain('bone jaw');
});

test.each(['before', 'after'])('a VRM speaks when its morphs are combined %s binding', async (when) => {
  const { vrm, scene } = await load(vroid(ARKIT));
  if (when === 'before') VRMUtils.combineMorphs(vrm);
  const binding = bindVrm(vrm);
  if (when === 'after') VRMUtils.combineMorphs(vrm);
  binding.update(poseOf({ O: 1 }), 0);
  vrm.update(0);
  const { morphTargetInfluences, morphTargetDictionary } = scene.getObjectByName('Face');
  expect(binding.report.rig).toBe('vrm');
  expect(morphTargetInfluences).toEqual(Object.keys(morphTargetDictionary).map((name) => Number(name === 'oh')));
});

test('a VRM whose only mouth is lost by combining says so', async () => {
  const expressions = { blink: { morph: 'eyeBlinkLeft' } };
  const { vrm } = await load(buildAvatar({ vrm: 1, meshes: { Face: ARKIT }, expressions }));
  const binding = bindVrm(vrm);
  VRMUtils.combineMorphs(vrm);
  expect(thrownBy(() => binding.update(poseOf()))).toEqual(
    refusal('no-mouth', expect.stringContaining('combineMorphs')),
  );
});

test("Azure's visemes are found by MakeHuman's names", async () => {
  const names = [...presets.microsoft.channels.map(({ name }) => name), 'aa_ah_ax_01', 'l_14'];
  const { rig, show } = await bound(buildAvatar({ meshes: { Face: names } }));
  expect([rig, ...['PP', 'FF', 'aa', 'U'].flatMap((viseme) => Object.keys(show({ [viseme]: 1 })))]).toEqual([
    'microsoft',
    'p_b_m_21',
    'f_v_18',
    'aa_02',
    'w_uw_07',
  ]);
});

test("Character Creator 3's visemes and ARKit shapes are found, each with the jaw bone", async () => {
  const visemes = 'Open Explosive Dental_Lip Tight-O Tight Wide Affricate Lip_Open'.split(' ');
  const own = await bound(buildAvatar({ meshes: { Face: visemes }, jaw: true }));
  expect([own.rig, own.borrowed, own.bound.Jaw_Open, own.show({ PP: 1 })]).toEqual([
    'character-creator',
    [],
    ['bone jaw'],
    { Explosive: 1 },
  ]);
  const spaced = (name) => name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, '_$&');
  const plus = await bound(
    buildAvatar({ meshes: { Face: ARKIT.map((name, i) => `A${10 + i}_${spaced(name)}`) }, jaw: true }),
  );
  expect([plus.rig, plus.missing, plus.bound.jawOpen]).toEqual(['arkit', [], ['Face/A11_Jaw_Open', 'bone jaw']]);
});
