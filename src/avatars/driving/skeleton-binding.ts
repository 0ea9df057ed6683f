import type { Binding, BindOptions } from '../../rigs/binding.js';
import type { Skeleton } from '../detection/bones.js';
import { jawPart, planAvatar } from '../detection/plan.js';
import { Driver, type LivePart } from './driver.js';
import { Joint, type NodeAccess } from './joint.js';

/** Radians that the jaw bone drops when its channel is 1. */
const FULL_JAW = 0.3;

export function jawBonePart<N extends { name?: string }>(
  skeleton: Skeleton<N>,
  access: NodeAccess<N>,
): LivePart | undefined {
  if (!skeleton.jaw) return undefined;
  const joint = new Joint(skeleton.jaw, skeleton, access);
  return {
    ...jawPart(skeleton.jaw.name ?? 'jaw'),
    control: () => ({
      read(value) {
        value[0] = joint.angles[1] / -FULL_JAW;
      },
      write(value) {
        joint.angles[1] = value[0] * -FULL_JAW;
        joint.apply();
      },
    }),
  };
}

/** Binds an avatar made of meshes with morphs and a skeleton. */
export function bindMeshes<N extends { name: string }>(
  avatar: { meshes: LivePart[]; skeleton: Skeleton<N>; notes?: string[] },
  access: NodeAccess<N>,
  options: BindOptions,
): Binding {
  const { skeleton } = avatar;
  const { head, leftEye, rightEye } = skeleton;
  const jointOf = (node: N) => new Joint(node, skeleton, access);
  const eyes = leftEye && rightEye ? [leftEye, rightEye].map(jointOf) : [];
  const jaw = jawBonePart(skeleton, access);
  const plan = planAvatar({ ...avatar, jaw, hasHead: Boolean(head), hasEyes: eyes.length > 0 }, options);
  return new Driver(plan, { head: head && jointOf(head), eyes: plan.turnsEyes ? eyes : [] }, options);
}
