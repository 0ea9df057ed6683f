import { VISEMES } from 'lipstream';
import type { Binding } from 'lipstream/rigs';
import { Box3, type Mesh, type Object3D, Quaternion, Vector3 } from 'three';

export interface Puppet {
  readonly root: Object3D;
  readonly binding: Binding;
  /** Whatever has to run between the binding and the picture. */
  settle?(deltaSeconds: number): void;
  /** The weights of whatever shows on the face other than its morphs. */
  expressed?(): number[];
}

/** The rectangle that the camera must show. */
export interface Shot {
  readonly center: Vector3;
  readonly width: number;
  readonly height: number;
}

/** Swings an arm down from the T-pose in which avatars are saved. */
export function lowerArm(shoulder?: Object3D | null, elbow?: Object3D | null): void {
  if (!shoulder?.parent || !elbow) return;
  const arm = elbow.getWorldPosition(new Vector3()).sub(shoulder.getWorldPosition(new Vector3())).normalize();
  const hanging = new Vector3(0.3 * Math.sign(arm.x), -1, 0).normalize();
  if (arm.y <= hanging.y) return;
  const toParent = shoulder.parent.getWorldQuaternion(new Quaternion()).invert();
  const swing = new Quaternion().setFromUnitVectors(arm.applyQuaternion(toParent), hanging.applyQuaternion(toParent));
  shoulder.quaternion.premultiply(swing);
}

function verticesSaying({ root, binding, settle }: Puppet, viseme: 'sil' | 'aa'): Vector3[] {
  const visemes = Float32Array.from(VISEMES, (name) => Number(name === viseme));
  binding.update({ visemes, level: 0, speaking: false }, 0);
  settle?.(0);
  root.updateMatrixWorld(true);
  const vertices: Vector3[] = [];
  root.traverseVisible((node) => {
    const mesh = node as Mesh;
    if (!mesh.isMesh) return;
    // Meshes can share one large buffer, of which each draws a part.
    const { index, attributes } = mesh.geometry;
    const used = index ? new Set(index.array) : Array(attributes.position.count).keys();
    for (const at of used) vertices.push(mesh.getVertexPosition(at, new Vector3()).applyMatrix4(mesh.matrixWorld));
  });
  return vertices;
}

/** Head and shoulders. The mouth is whatever moves for "ah", so this needs no bones and suits any creature. */
export function findShot(puppet: Puppet): Shot {
  const open = verticesSaying(puppet, 'aa');
  const rest = verticesSaying(puppet, 'sil');
  const mouth = new Vector3();
  let total = 0;
  rest.forEach((vertex, at) => {
    const weight = vertex.distanceToSquared(open[at]);
    mouth.addScaledVector(vertex, weight);
    total += weight;
  });
  const whole = new Box3().setFromPoints(rest);
  const size = whole.getSize(new Vector3());
  // A mouth painted on a texture moves no vertex. It is then taken to be where a person's is.
  if (total > 0) mouth.divideScalar(total);
  else whole.getCenter(mouth).setY(whole.max.y - 0.14 * size.y);

  const above = Math.max(whole.max.y - mouth.y, 0.05 * size.y);
  const crown = new Box3().setFromPoints(rest.filter(({ y }) => y >= mouth.y + 0.2 * above));
  const width = 2.5 * Math.max(crown.max.x - mouth.x, mouth.x - crown.min.x, 0.6 * above);
  const [top, bottom] = [mouth.y + 1.22 * above, mouth.y - 0.8 * above];
  return { center: mouth.setY((top + bottom) / 2), width, height: top - bottom };
}
