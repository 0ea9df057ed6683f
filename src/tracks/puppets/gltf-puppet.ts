import type { Skeleton } from '../../avatars/detection/bones.js';
import type { LivePart } from '../../avatars/driving/driver.js';
import { Joint, type NodeAccess } from '../../avatars/driving/joint.js';
import { jawBonePart } from '../../avatars/driving/skeleton-binding.js';
import type { FilePart, MorphBind } from '../../avatars/gltf/inventory.js';
import type { GltfNode } from '../../avatars/gltf/json.js';
import { parentsOf, placingOf } from '../../avatars/gltf/nodes.js';
import { LipSyncError } from '../../core/errors.js';
import { createRestFacePose } from '../../core/face-pose.js';
import { layersOf } from '../actor.js';
import { type CurveOptions, toChannelCurves } from '../frames.js';
import type { Curve, Track } from '../track.js';
import type { GltfContent } from './avatar.js';
import { type ClipChannel, interleave } from './keys.js';
import { type Puppet, Recorder, TURN_RADIANS } from './puppet.js';

/** A channel of the puppet, and a morph that it moves. */
type Wire = MorphBind & { readonly channel: number };

const vectorOf = ([x, y, z, w]: readonly number[]) => ({ x, y, z, w });

/** Records the morphs and bones of a glTF or VRM file as the channels of glTF animations. */
export class GltfPuppet {
  readonly #recorder = new Recorder();
  readonly #wires: Wire[] = [];
  /** For each bone that turns, the first of its four channels. */
  readonly #bones = new Map<GltfNode, number>();
  readonly #content: GltfContent;
  readonly #nodes: readonly GltfNode[];
  readonly #puppet: Puppet;
  readonly #options: CurveOptions;

  constructor(content: GltfContent, options: CurveOptions) {
    this.#content = content;
    this.#nodes = content.json.nodes ?? [];
    this.#options = options;
    const { inventory } = content;
    const skeleton = inventory.skeleton as Skeleton<GltfNode>;
    const access = this.#accessToNodes();
    const layers = layersOf(options.perform);
    const jointOf = (node: GltfNode | undefined) => (node ? [new Joint(node, skeleton, access)] : []);
    const body = {
      head: layers.includes('head') ? jointOf(skeleton.head)[0] : undefined,
      eyes: layers.includes('gaze') ? [skeleton.leftEye, skeleton.rightEye].flatMap(jointOf) : [],
    };
    let spoken = 0;
    const live = <P extends FilePart>(part: P, id: number): P & LivePart => ({
      ...part,
      control: (index, isSpoken) => {
        const channel = this.#recorder.placeOf(`${id}/${index}`);
        const binds = part.morphsOf?.(index) ?? [];
        this.#wires.push(...binds.map((bind) => ({ ...bind, channel })));
        if (isSpoken) spoken += binds.length;
        return this.#recorder.control(`${id}/${index}`);
      },
    });
    const parts = {
      meshes: inventory.meshes.map(live),
      expressions: inventory.expressions && live(inventory.expressions, -1),
      jaw: jawBonePart(skeleton, access),
    };
    const puppet = this.#recorder.bind({ ...inventory, ...parts }, options, layers, body);
    // A bone gets its channels when it is first turned.
    puppet.apply(createRestFacePose(), 0);
    if (spoken === 0 && !(skeleton.jaw && this.#bones.has(skeleton.jaw))) {
      const message = "This avatar's mouth changes only materials, which a glTF clip cannot move. Use the vrma format.";
      throw new LipSyncError('no-mouth', message);
    }
    const scales = puppet.channels.map((name) => (name.startsWith('bone') ? TURN_RADIANS / 2 : 1));
    this.#puppet = { ...puppet, scales };
  }

  /** The indices of the bones that turn. */
  get bones(): number[] {
    return [...this.#bones.keys()].map((node) => this.#nodes.indexOf(node));
  }

  record(track: Track): ClipChannel[] {
    const curves = toChannelCurves(track, this.#puppet, this.#options);
    const morphs = this.#nodes.flatMap((_, node) => this.#weightsOf(node, curves));
    const turns = [...this.#bones].map(([node, first]): ClipChannel => {
      const keys = interleave(curves.slice(first, first + 4));
      for (let at = 0; at < keys.values.length; at += 4) {
        const rotation = keys.values.subarray(at, at + 4);
        const size = Math.hypot(...rotation);
        for (let i = 0; i < 4; i++) rotation[i] /= size;
      }
      return { nodes: [this.#nodes.indexOf(node)], path: 'rotation', keys };
    });
    return [...morphs, ...turns];
  }

  /** glTF animates all the morphs of a mesh at once, so those that we do not move are held at their own weights. */
  #weightsOf(node: number, curves: readonly Curve[]): ClipChannel[] {
    const { mesh, weights } = this.#nodes[node];
    if (mesh === undefined) return [];
    const { json } = this.#content;
    const count = json.meshes?.[mesh]?.primitives?.[0]?.targets?.length ?? 0;
    const wires = this.#wires.filter((wire) => wire.mesh === mesh && wire.target < count);
    if (wires.length === 0) return [];
    const own = weights ?? json.meshes?.[mesh].weights;
    const held = Array.from({ length: count }, (_, at) =>
      wires.some(({ target }) => target === at) ? 0 : (own?.[at] ?? 0),
    );
    const { times, values: driven } = interleave(wires.map(({ channel }) => curves[channel]));
    const values = new Float32Array(times.length * count);
    for (let key = 0; key < times.length; key++) {
      values.set(held, key * count);
      for (let w = 0; w < wires.length; w++)
        values[key * count + wires[w].target] += driven[key * wires.length + w] * wires[w].weight;
    }
    return [{ nodes: [node], path: 'weights', keys: { times, values } }];
  }

  #accessToNodes(): NodeAccess<GltfNode> {
    const parents = parentsOf(this.#nodes);
    const recorder = this.#recorder;
    return {
      parent: (node) => parents.get(node),
      position: (node) => vectorOf(placingOf(node).translation),
      scale: (node) => vectorOf(placingOf(node).scale),
      rotation: (node) => vectorOf(placingOf(node).rotation),
      rotate: (node, rotation) => {
        const first =
          this.#bones.get(node) ?? [...'xyzw'].map((part) => recorder.placeOf(`bone${this.#bones.size}${part}`))[0];
        this.#bones.set(node, first);
        for (let i = 0; i < 4; i++) recorder.values[first + i] = rotation[i];
      },
    };
  }
}
