import type { Skeleton } from '../detection/bones.js';

export interface Vector {
  x: number;
  y: number;
  z: number;
}

export interface Quaternion extends Vector {
  w: number;
}

/** How one engine's nodes are read and turned. */
export interface NodeAccess<N> {
  /** Undefined at the top of the avatar. */
  parent(node: N): N | undefined;
  position(node: N): Vector;
  scale(node: N): Vector;
  rotation(node: N): Quaternion;
  /** `rotation` holds x, y, z and w. */
  rotate(node: N, rotation: Float64Array): void;
}

function turn({ x, y, z }: Vector, q: Quaternion, sense: 1 | -1): Vector {
  const w = q.w * sense;
  const [a, b, c] = [2 * (q.y * z - q.z * y), 2 * (q.z * x - q.x * z), 2 * (q.x * y - q.y * x)];
  return { x: x + w * a + q.y * c - q.z * b, y: y + w * b + q.z * a - q.x * c, z: z + w * c + q.x * b - q.y * a };
}

function lineage<N>(node: N, access: NodeAccess<N>): N[] {
  const parent = access.parent(node);
  return parent ? [node, ...lineage(parent, access)] : [node];
}

function placeOf<N>(node: N, access: NodeAccess<N>): Vector {
  return lineage(node, access).reduce(
    (point, link) => {
      const [scale, offset] = [access.scale(link), access.position(link)];
      const turned = turn(
        { x: point.x * scale.x, y: point.y * scale.y, z: point.z * scale.z },
        access.rotation(link),
        1,
      );
      return { x: turned.x + offset.x, y: turned.y + offset.y, z: turned.z + offset.z };
    },
    { x: 0, y: 0, z: 0 },
  );
}

/** The avatar's left, up and forward. glTF faces +Z, but VRM 0.x and many exports do not. */
function bodyAxes<N>({ sides }: Skeleton<N>, access: NodeAccess<N>): Vector[] {
  const [left, right] = sides?.map((node) => placeOf(node, access)) ?? [];
  const angle = left ? Math.atan2(left.z - right.z, left.x - right.x) : 0;
  const [x, z] = [Math.cos(angle), Math.sin(angle)];
  return [
    { x, y: 0, z },
    { x: 0, y: 1, z: 0 },
    { x: -z, y: 0, z: x },
  ];
}

/** Turns a bone in the avatar's own terms, on top of whatever an animation does with it. */
export class Joint<N> {
  /** Yaw, pitch and roll in radians, as in a face pose. Set them, then call `apply`. */
  readonly angles = new Float64Array(3);
  readonly #base = new Float64Array(4);
  readonly #written = new Float64Array(4).fill(Number.NaN);
  readonly #axes: Float64Array;
  #turned = false;
  readonly #node: N;
  readonly #access: NodeAccess<N>;

  constructor(node: N, skeleton: Skeleton<N>, access: NodeAccess<N>) {
    this.#node = node;
    this.#access = access;
    const links = lineage(node, access);
    const local = bodyAxes(skeleton, access).map((axis) =>
      links.reduceRight((vector, link) => turn(vector, access.rotation(link), -1), axis),
    );
    this.#axes = Float64Array.from(local.flatMap(({ x, y, z }) => [x, y, z]));
  }

  apply(): void {
    const { angles } = this;
    const axes = this.#axes;
    const base = this.#base;
    const written = this.#written;
    const now = this.#access.rotation(this.#node);
    if (now.x !== written[0] || now.y !== written[1] || now.z !== written[2] || now.w !== written[3]) {
      base[0] = now.x;
      base[1] = now.y;
      base[2] = now.z;
      base[3] = now.w;
    }
    // The three angles as one rotation vector: at these sizes their order cannot be seen.
    const left = -angles[1];
    const up = angles[0];
    const forward = -angles[2];
    const size = Math.sqrt(left * left + up * up + forward * forward);
    if (!(size < Infinity)) return;
    const sine = size > 0 ? Math.sin(size / 2) / size : 0;
    const x = sine * (left * axes[0] + up * axes[3] + forward * axes[6]);
    const y = sine * (left * axes[1] + up * axes[4] + forward * axes[7]);
    const z = sine * (left * axes[2] + up * axes[5] + forward * axes[8]);
    const w = Math.cos(size / 2);
    written[0] = base[3] * x + base[0] * w + base[1] * z - base[2] * y;
    written[1] = base[3] * y + base[1] * w + base[2] * x - base[0] * z;
    written[2] = base[3] * z + base[2] * w + base[0] * y - base[1] * x;
    written[3] = base[3] * w - base[0] * x - base[1] * y - base[2] * z;
    this.#access.rotate(this.#node, written);
    this.#turned = true;
  }

  /** Takes our turn off again, once. */
  release(): void {
    if (!this.#turned) return;
    this.angles.fill(0);
    this.apply();
    this.#turned = false;
  }
}
