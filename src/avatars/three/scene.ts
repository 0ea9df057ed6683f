import { measureFootprint } from '../detection/flaws.js';
import type { Control, LivePart } from '../driving/driver.js';
import type { NodeAccess, Quaternion, Vector } from '../driving/joint.js';

/** What lipstream needs of a three.js `Object3D`. */
export interface ThreeObject {
  readonly name: string;
  readonly type: string;
  readonly parent: ThreeObject | null;
  readonly children: readonly ThreeObject[];
  readonly position: Vector;
  readonly scale: Vector;
  readonly quaternion: Quaternion & { fromArray(values: never): unknown };
}

export interface MorphMesh extends ThreeObject {
  readonly morphTargetInfluences: number[];
  readonly morphTargetDictionary?: Record<string, number>;
  readonly geometry?: {
    readonly userData?: { readonly targetNames?: unknown };
    readonly morphAttributes?: { readonly position?: readonly Offsets[] };
    readonly morphTargetsRelative?: boolean;
  };
}

interface Offsets {
  readonly count: number;
  getComponent?(index: number, axis: number): number;
}

/** Measuring reads every vertex, so each morph is measured once. */
const footprints = new WeakMap<Offsets, string>();

export function morphFootprint({ geometry }: MorphMesh, index: number): string | undefined {
  const offsets = geometry?.morphTargetsRelative ? geometry.morphAttributes?.position?.[index] : undefined;
  if (!offsets?.getComponent) return undefined;
  if (!footprints.has(offsets))
    footprints.set(offsets, measureFootprint(offsets.count, offsets.getComponent.bind(offsets)));
  return footprints.get(offsets);
}

export const descendants = (node: ThreeObject): ThreeObject[] => [node, ...node.children.flatMap(descendants)];

export const hasMorphs = (node: ThreeObject): node is MorphMesh => Boolean((node as MorphMesh).morphTargetInfluences);

export function morphNames({ morphTargetInfluences, morphTargetDictionary = {}, geometry }: MorphMesh): string[] {
  const names = morphTargetInfluences.map((_, index) => String(index));
  // Older VRM exporters name morphs on the primitive, where three.js keeps the list but does not apply it.
  const listed = geometry?.userData?.targetNames;
  if (Array.isArray(listed) && listed.length === names.length) names.splice(0, names.length, ...listed.map(String));
  for (const [name, index] of Object.entries(morphTargetDictionary)) if (name !== String(index)) names[index] = name;
  return names;
}

class MorphControl implements Control {
  readonly #mesh: MorphMesh;
  readonly #index: number;

  constructor(mesh: MorphMesh, index: number) {
    this.#mesh = mesh;
    this.#index = index;
  }

  read(value: Float32Array): void {
    value[0] = this.#mesh.morphTargetInfluences[this.#index];
  }

  write(value: Float32Array): void {
    this.#mesh.morphTargetInfluences[this.#index] = value[0];
  }
}

export function meshPart(mesh: MorphMesh): LivePart {
  return {
    name: mesh.name || 'mesh',
    names: morphNames(mesh),
    footprint: (index) => morphFootprint(mesh, index),
    control: (index) => new MorphControl(mesh, index),
  };
}

/** The placing of `root` itself is the app's business, and no part of the avatar's shape. */
export function threeAccess(root: ThreeObject): NodeAccess<ThreeObject> {
  return {
    parent: (node) => (node === root || node.parent === root ? undefined : (node.parent ?? undefined)),
    position: (node) => node.position,
    scale: (node) => node.scale,
    rotation: (node) => node.quaternion,
    rotate: (node, rotation) => void node.quaternion.fromArray(rotation as never),
  };
}
