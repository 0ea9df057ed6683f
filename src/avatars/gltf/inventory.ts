import { findBones, type Skeleton } from '../detection/bones.js';
import type { Part } from '../detection/detect.js';
import { footprintOf, joinFootprints, scaleFootprint } from '../detection/flaws.js';
import { type Expression, type Inventory, jawPart } from '../detection/plan.js';

/** Any part of a file's JSON: nothing about its shape can be trusted. */
type Json = { readonly [key: string]: Json } | undefined;

const list = (value: unknown): Json[] => (Array.isArray(value) ? value : []);
const text = (value: unknown, fallback = '') => (typeof value === 'string' && value ? value : fallback);

/** The 1.0 names of 0.x presets, which three-vrm also uses for both. */
const RENAMED = new Map(
  Object.entries({
    ...{ a: 'aa', i: 'ih', u: 'ou', e: 'ee', o: 'oh', joy: 'happy', sorrow: 'sad', fun: 'relaxed' },
    ...{ blink_l: 'blinkLeft', blink_r: 'blinkRight', lookleft: 'lookLeft' },
  }),
);

function morphFootprint(gltf: Json, mesh: Json, target: number): string | undefined {
  const footprints = list(mesh?.primitives).map((primitive) => {
    const { min, max } = list(gltf?.accessors)[Number(list(primitive?.targets)[target]?.POSITION)] ?? {};
    return Array.isArray(min) && Array.isArray(max) ? footprintOf(min.map(Number), max.map(Number)) : undefined;
  });
  return joinFootprints(footprints);
}

/** A morph target that a control moves, and how far. */
export interface MorphBind {
  readonly mesh: number;
  readonly target: number;
  readonly weight: number;
}

export interface FilePart extends Part {
  /** Empty for an expression that only changes materials. The jaw bone has none. */
  morphsOf?(index: number): MorphBind[];
}

export interface FileInventory extends Inventory<FilePart> {
  readonly kind: 'glTF' | 'VRM 0.x' | 'VRM 1.0';
  /** Nodes of the file's JSON. */
  readonly skeleton: Skeleton<object>;
}

function meshPart(gltf: Json, mesh: Json, index: number): FilePart {
  const [primitive] = list(mesh?.primitives);
  const count = list(primitive?.targets).length;
  const names = [mesh?.extras?.targetNames, primitive?.extras?.targetNames].map(list).find((l) => l.length === count);
  return {
    name: text(mesh?.name, `mesh ${index}`),
    names: Array.from({ length: count }, (_, target) => text(names?.[target], String(target))),
    footprint: (target) => morphFootprint(gltf, mesh, target),
    morphsOf: (target) => [{ mesh: index, target, weight: 1 }],
  };
}

/** VRM 0.x binds a mesh, and 1.0 a node. A bind with neither changes a material, which cannot be measured. */
const meshOf = (gltf: Json, bind: Json) => Number(bind?.mesh ?? list(gltf?.nodes)[Number(bind?.node)]?.mesh);

function bindFootprint(gltf: Json, bind: Json): string | undefined {
  const mesh = list(gltf?.meshes)[meshOf(gltf, bind)];
  return mesh && scaleFootprint(morphFootprint(gltf, mesh, Number(bind?.index)), Number(bind?.weight));
}

function expressionsOf(vrm0: Json, vrm1: Json): (Expression & { name: string; binds: Json[] })[] {
  const groups = list(vrm0?.blendShapeMaster?.blendShapeGroups).map((group): [string, Json] => {
    const preset = text(group?.presetName, 'unknown');
    return [preset === 'unknown' ? text(group?.name) : (RENAMED.get(preset) ?? preset), group];
  });
  const entries = vrm1 ? Object.entries({ ...vrm1.expressions?.preset, ...vrm1.expressions?.custom }) : groups;
  const binds = ['binds', 'materialValues', 'morphTargetBinds', 'materialColorBinds', 'textureTransformBinds'];
  return entries
    .filter(([, expression]) => binds.some((kind) => list(expression?.[kind]).length > 0))
    .map(([name, expression]) => ({
      name,
      binds: binds.flatMap((kind) => list(expression?.[kind])),
      isBinary: Boolean(expression?.isBinary),
      overrideMouth: text(expression?.overrideMouth, 'none'),
    }));
}

/** What a binding would find on a glTF or VRM file, from its JSON alone. */
export function readInventory(gltf: Json): FileInventory {
  const { VRM: vrm0, VRMC_vrm: vrm1 } = gltf?.extensions ?? {};
  const nodes = list(gltf?.nodes);
  const meshes = list(gltf?.meshes)
    .map((mesh, index) => meshPart(gltf, mesh, index))
    .filter((_, index) => nodes.some((node) => Object.is(node?.mesh, index)));
  const jawOf = (node: Json) => node && jawPart(text(node.name, 'jaw'));

  if (!vrm0 && !vrm1) {
    const joints = new Set(list(gltf?.skins).flatMap((skin) => list(skin?.joints).map((at) => nodes[Number(at)])));
    const skeleton = findBones(
      nodes,
      (node) => text(node?.name),
      (node) => joints.has(node),
    );
    const { head, jaw, leftEye, rightEye } = skeleton;
    return {
      kind: 'glTF',
      skeleton: skeleton as Skeleton<object>,
      meshes,
      jaw: jawOf(jaw),
      hasHead: Boolean(head),
      hasEyes: Boolean(leftEye && rightEye),
    };
  }

  const bone = (name: string) => {
    const entry =
      vrm1?.humanoid?.humanBones?.[name] ?? list(vrm0?.humanoid?.humanBones).find((b) => text(b?.bone) === name);
    return nodes[Number(entry?.node)];
  };
  const details = expressionsOf(vrm0, vrm1);
  const names = details.map(({ name }) => name);
  const footprint = (index: number) => joinFootprints(details[index].binds.map((bind) => bindFootprint(gltf, bind)));
  const morphsOf = (index: number) =>
    details[index].binds
      .map((bind) => ({
        mesh: meshOf(gltf, bind),
        target: Number(bind?.index),
        weight: Number(bind?.weight) / (vrm1 ? 1 : 100),
      }))
      .filter(({ mesh, target, weight }) => mesh >= 0 && target >= 0 && weight > 0);
  const expressions = { name: 'expressions', names, details, footprint, morphsOf };
  const [head, jaw, leftEye, rightEye, left, right] = 'head jaw leftEye rightEye leftUpperArm rightUpperArm'
    .split(' ')
    .map(bone);
  return {
    kind: vrm1 ? 'VRM 1.0' : 'VRM 0.x',
    meshes,
    expressions,
    skeleton: { head, jaw, leftEye, rightEye, sides: left && right && [left, right] },
    jaw: jawOf(jaw),
    hasHead: Boolean(head),
    hasEyes: Boolean(vrm1?.lookAt ?? vrm0?.firstPerson) && (Boolean(leftEye) || names.includes('lookLeft')),
  };
}
