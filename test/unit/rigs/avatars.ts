import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { createRestFacePose } from '../../../src/core/face-pose.js';
import { OPENNESS, VISEMES } from '../../../src/core/visemes.js';

export const OCULUS = VISEMES.map((viseme) => `viseme_${viseme}`);
const SIDED =
  `mouthSmile mouthFrown mouthDimple mouthStretch mouthPress mouthLowerDown mouthUpperUp eyeBlink eyeLookDown
  eyeLookIn eyeLookOut eyeLookUp eyeSquint eyeWide browDown browOuterUp cheekSquint noseSneer jaw mouth`.split(/\s+/);
export const ARKIT = `jawForward jawOpen tongueOut mouthClose mouthFunnel mouthPucker mouthRollLower mouthRollUpper
  mouthShrugLower mouthShrugUpper browInnerUp cheekPuff`
  .split(/\s+/)
  .concat(SIDED.flatMap((name) => [`${name}Left`, `${name}Right`]));

const LOOK_RANGES = ['HorizontalInner', 'HorizontalOuter', 'VerticalDown', 'VerticalUp'].map((way) => `lookAt${way}`);
const LINEAR = { curve: [0, 0, 0, 1, 1, 1, 1, 0] };

const HUMANOID = { hips: '', spine: 'hips', head: 'spine', leftEye: 'head', rightEye: 'head' };
for (const side of ['left', 'right']) {
  for (const chain of [
    ['hips', 'UpperLeg', 'LowerLeg', 'Foot'],
    ['spine', 'UpperArm', 'LowerArm', 'Hand'],
  ]) {
    for (let i = 1; i < 4; i++) HUMANOID[side + chain[i]] = i === 1 ? chain[0] : side + chain[i - 1];
  }
}

/** How far a morph pulls down the lower edge of the strip that stands for the mouth. */
const dropOf = (name) =>
  ({ jawOpen: 1, Fcl_MTH_A: 1, Fcl_MTH_O: 0.7, Fcl_MTH_E: 0.6, Fcl_MTH_I: 0.3, Fcl_MTH_U: 0.3 })[name] ??
  OPENNESS[OCULUS.indexOf(name)] ??
  0.001;

export function packGlb(json, binary = Buffer.alloc(0)) {
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const body = Buffer.concat([words(padded.length, 0x4e4f534a), padded, words(binary.length, 0x4e4942), binary]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 12 + body.length), body]);
}

/**
 * A skinned humanoid as a GLB. `meshes` lists the morph names of each mesh, and `expressions` the morph
 * (on the first mesh) and flags of each VRM expression. A VRM 0.x faces -Z and names morphs on the primitive.
 * `drops` overrides how far single morphs move.
 */
export function buildAvatar({ meshes, vrm, expressions = {}, jaw = false, drops = {} }) {
  const floats = [];
  const accessors = [];
  const accessor = (values, type, size, componentType = 5126) => {
    const range = (pick) => [0, 1, 2].map((axis) => pick(...values.filter((_, i) => i % 3 === axis).map(Math.fround)));
    const limits = size === 3 ? { min: range(Math.min), max: range(Math.max) } : {};
    const count = componentType === 5126 ? values.length / size : values.length / 2;
    accessors.push({ bufferView: 0, byteOffset: 4 * floats.length, componentType, count, type, ...limits });
    floats.push(...values);
    return accessors.length - 1;
  };
  const strip = (top, bottom, half) =>
    [-half, top, -half, bottom, half, top, half, top, -half, bottom, half, bottom].flatMap((v, i) =>
      i % 2 ? [v, 0] : v,
    );

  const parents = { ...HUMANOID, ...(jaw ? { jaw: 'head' } : {}) };
  const bones = Object.keys(parents);
  const facing = vrm === 0 ? -1 : 1;
  const nodes = bones.map((name) => ({
    name,
    translation: [facing * (name.startsWith('left') ? 0.1 : name.startsWith('right') ? -0.1 : 0), 0, 0],
    children: bones.flatMap((child, index) => (parents[child] === name ? index : [])),
  }));
  const meshList = Object.entries(meshes).map(([name, targetNames], mesh) => {
    nodes.push({ name, mesh, skin: 0 });
    const attributes = {
      POSITION: accessor(strip(0.5, 0.48, 0.5), 'VEC3', 3),
      JOINTS_0: accessor(Array(12).fill(0), 'VEC4', 4, 5123),
      WEIGHTS_0: accessor(Array(6).fill([1, 0, 0, 0]).flat(), 'VEC4', 4),
    };
    const targets = targetNames.map((target) => ({
      POSITION: accessor(strip(0, -(drops[target] ?? dropOf(target)), 0), 'VEC3', 3),
    }));
    const extras = { extras: { targetNames } };
    const primitive = { attributes, ...(targets.length ? { targets } : {}), ...(vrm === 0 ? extras : {}) };
    return { name, primitives: [primitive], ...(vrm === 0 ? {} : extras) };
  });

  const bound = Object.entries(expressions).map(([name, { morph, ...flags }]) => {
    return { name, flags, indices: morph ? [Object.values(meshes)[0].indexOf(morph)] : [] };
  });
  const forms = bound.map(({ name, flags, indices }) => [
    name,
    { ...flags, morphTargetBinds: indices.map((index) => ({ node: bones.length, index, weight: 1 })) },
  ]);
  const isCustom = ([name]) => /^[A-Z]/.test(name);
  const extensions = [
    {
      VRM: {
        specVersion: '0.0',
        meta: {},
        humanoid: { humanBones: bones.map((bone, node) => ({ bone, node })) },
        firstPerson: { lookAtTypeName: 'Bone', ...Object.fromEntries(LOOK_RANGES.map((name) => [name, LINEAR])) },
        blendShapeMaster: {
          blendShapeGroups: bound.map(({ name, flags, indices }) => {
            return {
              name,
              presetName: name,
              ...flags,
              binds: indices.map((index) => ({ mesh: 0, index, weight: 100 })),
            };
          }),
        },
      },
    },
    {
      VRMC_vrm: {
        specVersion: '1.0',
        meta: { name: 'Fixture', authors: ['lipstream'], licenseUrl: 'https://vrm.dev/licenses/1.0/' },
        humanoid: { humanBones: Object.fromEntries(bones.map((bone, node) => [bone, { node }])) },
        lookAt: { type: 'bone' },
        expressions: {
          preset: Object.fromEntries(forms.filter((form) => !isCustom(form))),
          custom: Object.fromEntries(forms.filter(isCustom)),
        },
      },
    },
  ][vrm];
  const json = {
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0, ...meshList.map((_, mesh) => bones.length + mesh)] }],
    nodes,
    meshes: meshList,
    skins: [{ joints: bones.map((_, index) => index) }],
    accessors,
    bufferViews: [{ buffer: 0, byteLength: 4 * floats.length }],
    buffers: [{ byteLength: 4 * floats.length }],
    ...(extensions ? { extensions, extensionsUsed: Object.keys(extensions) } : {}),
  };
  return packGlb(json, Buffer.from(Float32Array.from(floats).buffer));
}

/** A VRM with five vowels, a blink and a happy face, as VRoid exports one. */
export function vowelVrm(vrm, { vowel = {}, happy = {} } = {}) {
  const names = [
    ['a', 'i', 'u', 'e', 'o', 'blink', 'joy'],
    ['aa', 'ih', 'ou', 'ee', 'oh', 'blink', 'happy'],
  ][vrm];
  const morphs = [...[...'AIUEO'].map((letter) => `Fcl_MTH_${letter}`), 'Fcl_EYE_Close', 'Fcl_ALL_Joy'];
  const flags = [vowel, vowel, vowel, vowel, vowel, {}, happy];
  const expressions = Object.fromEntries(names.map((name, i) => [name, { morph: morphs[i], ...flags[i] }]));
  return buildAvatar({ vrm, meshes: { Face: morphs }, expressions });
}

export const arkitOnly = () => buildAvatar({ meshes: { Face: ARKIT, Teeth: ['jawForward', 'jawOpen'] } });
export const mouthless = () => buildAvatar({ meshes: { Face: ['EyeOpen', 'Eye.O', 'Blink.R', 'browRaise', 'Wide'] } });

export async function load(bytes) {
  const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser));
  const { scene, userData } = await loader.parseAsync(new Uint8Array(bytes).buffer, '');
  return { scene, vrm: userData.vrm };
}

/** The morphs of a mesh that are not at rest. */
export function moved(scene, meshName) {
  const mesh = scene.getObjectByName(meshName);
  const names = mesh.userData.targetNames ?? mesh.geometry.userData.targetNames;
  return Object.fromEntries(
    mesh.morphTargetInfluences.flatMap((value, i) => (value ? [[names[i], +value.toFixed(3)]] : [])),
  );
}

/** A pose with these weights and the remainder on `sil`. */
export function poseOf(weights = {}) {
  const sil = 1 - Object.values(weights).reduce((sum, weight) => sum + weight, 0);
  const visemes = Float32Array.from(VISEMES, (viseme) => ({ sil, ...weights })[viseme] ?? 0);
  return { visemes, level: sil < 1 ? 0.6 : 0, speaking: sil < 1 };
}

export const facePoseOf = (weights) => ({ ...createRestFacePose(), ...poseOf(weights) });

export const refusal = (code, message) => ({ name: 'LipSyncError', code, message });

/** What `action` throws, as plain data. */
export function thrownBy(action) {
  try {
    action();
  } catch ({ name, code, message }) {
    return { name, code, message };
  }
}
