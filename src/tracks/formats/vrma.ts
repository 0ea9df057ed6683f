import { GlbWriter } from '../../avatars/gltf/glb-writer.js';
import type { GltfNode } from '../../avatars/gltf/json.js';
import { LOOK_GAIN } from '../../avatars/vrm/look.js';
import type { TrackFormat } from '../format.js';
import { type CurveOptions, toChannelCurves } from '../frames.js';
import { choosePuppet } from '../puppets/choose.js';
import { addClip, type ClipChannel, interleave, turnKeys } from '../puppets/keys.js';
import type { Track } from '../track.js';
import { ASSET, CLIP, gltf } from './gltf.js';

const PRESETS =
  'aa ih ou ee oh happy angry sad relaxed surprised neutral blink blinkLeft blinkRight lookUp lookDown lookLeft lookRight';

type Bone = readonly [name: string, parent: string, ...offset: number[]];

const limbs = (side: string, x: number): Bone[] => [
  [`${side}UpperArm`, 'spine', 0.18 * x, 0.35, 0],
  [`${side}LowerArm`, `${side}UpperArm`, 0.26 * x, 0, 0],
  [`${side}Hand`, `${side}LowerArm`, 0.24 * x, 0, 0],
  [`${side}UpperLeg`, 'hips', 0.09 * x, -0.05, 0],
  [`${side}LowerLeg`, `${side}UpperLeg`, 0, -0.4, 0],
  [`${side}Foot`, `${side}LowerLeg`, 0, -0.38, 0],
];

/** The bones that every VRM has, in the T-pose. Importers need them, and need them first, even if none moves. */
const BONES: readonly Bone[] = [
  ['hips', '', 0, 0.9, 0],
  ['spine', 'hips', 0, 0.1, 0],
  ['head', 'spine', 0, 0.45, 0],
  ...limbs('left', 1),
  ...limbs('right', -1),
];
const HEAD = 2;

/** Each expression is a node whose X translation is its weight. */
function writeVrma(track: Track, options: CurveOptions): Uint8Array<ArrayBuffer> {
  const curves = toChannelCurves(track, choosePuppet('vrm', options), options);
  const nodes = BONES.map(([name, , ...translation]): GltfNode => {
    const children = BONES.flatMap(([, parent], index) => (parent === name ? index : []));
    return { name, translation, children: children.length > 0 ? children : undefined };
  });
  const channels: ClipChannel[] = [];
  const addNode = (name: string, path: ClipChannel['path'], keys: ClipChannel['keys']) => {
    const node = nodes.push({ name }) - 1;
    channels.push({ nodes: [node], path, keys });
    return { node };
  };
  const [head, gaze] = [turnKeys(track, 'head', options), turnKeys(track, 'gaze', options, LOOK_GAIN)];
  if (head) channels.push({ nodes: [HEAD], path: 'rotation', keys: head });
  const lookAt = gaze && addNode('lookAt', 'rotation', gaze);
  const entries = curves.map(
    (curve) => [curve.name, addNode(curve.name, 'translation', interleave([curve, undefined, undefined]))] as const,
  );
  const group = (preset: boolean) => {
    const members = entries.filter(([name]) => PRESETS.split(' ').includes(name) === preset);
    return members.length > 0 ? Object.fromEntries(members) : undefined;
  };
  const glb = new GlbWriter({
    asset: ASSET,
    scene: 0,
    scenes: [{ nodes: [...nodes.keys()].filter((node) => node === 0 || node >= BONES.length) }],
    nodes,
    extensionsUsed: ['VRMC_vrm_animation'],
    extensions: {
      VRMC_vrm_animation: {
        specVersion: '1.0',
        humanoid: { humanBones: Object.fromEntries(BONES.map(([name], node) => [name, { node }])) },
        expressions: { preset: group(true), custom: group(false) },
        lookAt,
      },
    },
  });
  addClip(glb, CLIP, channels);
  return glb.pack();
}

export const vrma: TrackFormat = { ...gltf, label: 'VRM animation', suffix: '.vrma', write: writeVrma };
