import { LipSyncError } from '../../core/errors.js';
import type { Binding, BindOptions } from '../../rigs/binding.js';
import { findBones } from '../detection/bones.js';
import { measureFootprint } from '../detection/flaws.js';
import type { LivePart } from '../driving/driver.js';
import type { NodeAccess, Quaternion, Vector } from '../driving/joint.js';
import { bindMeshes } from '../driving/skeleton-binding.js';

export type { Binding, BindOptions, RigReport } from '../../rigs/binding.js';

interface MorphTargetManager {
  readonly numTargets: number;
  readonly isUsingTextureForTargets: boolean;
  numMaxInfluencers: number;
  getTarget(index: number): { readonly name: string; influence: number; getPositions?(): ArrayLike<number> | null };
}

/** What lipstream needs of a Babylon.js node. */
interface BabylonNode {
  readonly name: string;
  readonly morphTargetManager?: MorphTargetManager | null;
  readonly skeleton?: { readonly bones: readonly { getTransformNode(): object | null }[] } | null;
  getDescendants(): BabylonNode[];
  getVerticesData?(kind: 'position'): ArrayLike<number> | null;
}

interface Transform extends BabylonNode {
  readonly parent: Transform | null;
  readonly position: Vector;
  readonly scaling: Vector;
  rotationQuaternion: Quaternion | null;
}

const UNTURNED: Quaternion = { x: 0, y: 0, z: 0, w: 1 };

const ACCESS: NodeAccess<Transform> = {
  // The glTF loader's root mirrors the model into a left-handed scene; below it all is as in the file.
  parent: ({ parent }) => (parent?.position && parent.name !== '__root__' ? parent : undefined),
  position: (node) => node.position,
  scale: (node) => node.scaling,
  rotation: (node) => node.rotationQuaternion ?? UNTURNED,
  rotate(node, rotation) {
    const quaternion = node.rotationQuaternion;
    if (!quaternion) return;
    quaternion.x = rotation[0];
    quaternion.y = rotation[1];
    quaternion.z = rotation[2];
    quaternion.w = rotation[3];
    // A bone notices only an assignment.
    node.rotationQuaternion = quaternion;
  },
};

function meshPart(mesh: BabylonNode, manager: MorphTargetManager): LivePart {
  const targets = Array.from({ length: manager.numTargets }, (_, index) => manager.getTarget(index));
  return {
    name: mesh.name,
    names: targets.map((target) => target.name),
    footprint(index) {
      const [rest, moved] = [mesh.getVerticesData?.('position'), targets[index].getPositions?.()];
      if (!rest || rest.length !== moved?.length) return undefined;
      return measureFootprint(rest.length / 3, (i, axis) => moved[3 * i + axis] - rest[3 * i + axis]);
    },
    control(index) {
      // Otherwise Babylon compiles a shader for each count of active morphs, and speech stutters.
      if (manager.isUsingTextureForTargets) manager.numMaxInfluencers = manager.numTargets;
      const target = targets[index];
      return {
        read(value) {
          value[0] = target.influence;
        },
        write(value) {
          target.influence = value[0];
        },
      };
    },
  };
}

/** Finds the face on a Babylon.js avatar: a root node, a list of meshes, or what a loader returned. */
export function bindBabylon(
  avatar: BabylonNode | readonly BabylonNode[] | { readonly meshes: readonly BabylonNode[] },
  options: BindOptions = {},
): Binding {
  const roots = [(avatar as { meshes?: BabylonNode[] })?.meshes ?? avatar].flat() as BabylonNode[];
  if (!roots.every((root) => typeof root?.getDescendants === 'function')) {
    const cure = 'Pass the awaited result of ImportMeshAsync, an AssetContainer, a root node or a list of meshes.';
    throw new LipSyncError('invalid-avatar', `bindBabylon needs a loaded avatar. ${cure}`);
  }
  const nodes = [...new Set(roots.flatMap((root) => [root, ...root.getDescendants()]))];
  const bones = new Set(nodes.flatMap((node) => node.skeleton?.bones ?? []).map((b) => b.getTransformNode() ?? b));
  const turnable = ([...new Set([...bones, ...nodes])] as Transform[]).filter((node) => node.rotationQuaternion);
  const skeleton = findBones(
    turnable,
    (node) => node.name,
    (node) => bones.has(node),
  );
  const managers = new Map(nodes.flatMap((node) => (node.morphTargetManager ? [[node.morphTargetManager, node]] : [])));
  const meshes = [...managers].map(([manager, mesh]) => meshPart(mesh, manager));
  return bindMeshes({ meshes, skeleton }, ACCESS, options);
}
