import { fold } from '../../rigs/names.js';

export interface Skeleton<N> {
  head?: N | undefined;
  jaw?: N | undefined;
  leftEye?: N | undefined;
  rightEye?: N | undefined;
  /** A left bone and its right twin, which tell which way the avatar faces. */
  sides?: readonly [N, N] | undefined;
}

const HEAD = /(?<!fore)head$/;
const JAW = /(?<!upper)jaw(?:root|bone)?$/;
const limb = (side: string, part: string) =>
  new RegExp(`(?:${side}|${side[0]})${part}$|${part}(?:${side}|${side[0]})$`);

/** Finds bones by the names that Mixamo, Blender, Character Creator, Biped and VRoid give them. */
export function findBones<N>(
  nodes: readonly N[],
  nameOf: (node: N) => string,
  isBone: (node: N) => boolean,
): Skeleton<N> {
  // Loaders and exporters number names to keep them unique.
  const names = nodes.map((node) => fold(nameOf(node).replace(/[_.]\d+$/, '')));
  const find = (pattern: RegExp) => nodes.find((node, index) => isBone(node) && pattern.test(names[index]));
  const pair = (part: string) => [find(limb('left', part)), find(limb('right', part))] as const;
  const eyes = pair('(?:face)?eye');
  return {
    head: find(HEAD),
    // A puppet's jaw is often a plain node.
    jaw: find(JAW) ?? nodes[names.indexOf('jaw')],
    leftEye: eyes[0],
    rightEye: eyes[1],
    sides: [eyes, pair('(?:upper)?arm'), pair('hand')].find(([left, right]) => left && right) as [N, N] | undefined,
  };
}
