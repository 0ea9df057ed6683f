import { LipSyncError } from '../../core/errors.js';
import type { Binding, BindOptions } from '../../rigs/binding.js';
import { findBones } from '../detection/bones.js';
import { bindMeshes } from '../driving/skeleton-binding.js';
import { descendants, hasMorphs, meshPart, type ThreeObject, threeAccess } from './scene.js';

export type { Binding, BindOptions, RigReport } from '../../rigs/binding.js';

const USE_BIND_VRM = 'This is a three-vrm model, whose update() overwrites morphs and bones. Use bindVrm(vrm).';

/** Finds the face on a three.js avatar, such as `gltf.scene`. Update it after any `AnimationMixer`. */
export function bindThree(avatar: ThreeObject, options: BindOptions = {}): Binding {
  if (!Array.isArray(avatar?.children)) {
    throw new LipSyncError('invalid-avatar', 'bindThree needs a loaded Object3D, such as gltf.scene.');
  }
  const nodes = descendants(avatar);
  const skeleton = findBones(
    nodes,
    (node) => node.name,
    (node) => node.type === 'Bone',
  );
  const notes = nodes.some((node) => node.type === 'VRMExpression') ? [USE_BIND_VRM] : [];
  return bindMeshes({ meshes: nodes.filter(hasMorphs).map(meshPart), skeleton, notes }, threeAccess(avatar), options);
}
