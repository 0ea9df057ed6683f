import { LipSyncError } from '../../core/errors.js';
import type { GltfNode } from './json.js';

/** Where a node stands in its parent, in the only form that an animation may change. */
export interface Placing {
  translation: number[];
  rotation: number[];
  scale: number[];
}

export function placingOf({ matrix: m, ...node }: GltfNode): Placing {
  if (!m) {
    const { translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = node;
    return { translation, rotation, scale };
  }
  const determinant =
    m[0] * (m[5] * m[10] - m[6] * m[9]) - m[4] * (m[1] * m[10] - m[2] * m[9]) + m[8] * (m[1] * m[6] - m[2] * m[5]);
  const scale = [0, 4, 8].map((at) => Math.hypot(m[at], m[at + 1], m[at + 2]) * (at === 0 && determinant < 0 ? -1 : 1));
  const r = (row: number, column: number) => m[4 * column + row] / (scale[column] || 1);
  // Each row is the quaternion times one of its parts. The one with the largest part is the most exact.
  const rows = [
    [1 + r(0, 0) - r(1, 1) - r(2, 2), r(0, 1) + r(1, 0), r(0, 2) + r(2, 0), r(2, 1) - r(1, 2)],
    [r(0, 1) + r(1, 0), 1 - r(0, 0) + r(1, 1) - r(2, 2), r(1, 2) + r(2, 1), r(0, 2) - r(2, 0)],
    [r(0, 2) + r(2, 0), r(1, 2) + r(2, 1), 1 - r(0, 0) - r(1, 1) + r(2, 2), r(1, 0) - r(0, 1)],
    [r(2, 1) - r(1, 2), r(0, 2) - r(2, 0), r(1, 0) - r(0, 1), 1 + r(0, 0) + r(1, 1) + r(2, 2)],
  ];
  const diagonal = rows.map((row, i) => row[i]);
  const best = rows[diagonal.indexOf(Math.max(...diagonal))];
  return { translation: m.slice(12, 15), rotation: best.map((part) => part / Math.hypot(...best)), scale };
}

export function parentsOf(nodes: readonly GltfNode[]): Map<GltfNode, GltfNode> {
  const parents = new Map(nodes.flatMap((node) => (node.children ?? []).map((child) => [nodes[child], node] as const)));
  for (const node of nodes) {
    for (let above = parents.get(node), depth = 0; above; above = parents.get(above)) {
      if (++depth > 1000) {
        throw new LipSyncError('invalid-avatar', 'Its nodes hold one another in a circle. Export the avatar again.');
      }
    }
  }
  return parents;
}
