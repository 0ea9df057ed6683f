import { GlbWriter } from '../../avatars/gltf/glb-writer.js';
import { PERFORMANCE_OPTIONS, type TrackFormat } from '../format.js';
import { type CurveOptions, toChannelCurves } from '../frames.js';
import { animateAvatar } from '../puppets/animate.js';
import { choosePuppet } from '../puppets/choose.js';
import { addClip, type ClipChannel, interleave, turnKeys } from '../puppets/keys.js';
import type { Track } from '../track.js';

export const CLIP = 'lipsync';
export const ASSET = { version: '2.0', generator: 'lipstream' };

/** A weights channel needs a mesh with morph targets, so a triangle stands in for the face and carries their names. */
function writeStandIn(track: Track, options: CurveOptions): Uint8Array<ArrayBuffer> {
  const curves = toChannelCurves(track, choosePuppet('morphs', options), options);
  const head = turnKeys(track, 'head', options);
  const nodes = [{ name: 'Mouth', mesh: 0 }, ...(head ? [{ name: 'Head' }] : [])];
  const glb = new GlbWriter({ asset: ASSET, scene: 0, scenes: [{ nodes: [...nodes.keys()] }], nodes });
  const size = Math.fround(0.01);
  const origin = [0, 0, 0];
  const corners = glb.add(Float32Array.of(0, 0, 0, size, 0, 0, 0, size, 0), 'VEC3', {
    min: origin,
    max: [size, size, 0],
  });
  const still = glb.add(new Float32Array(9), 'VEC3', { min: origin, max: origin });
  const primitive = { attributes: { POSITION: corners }, targets: curves.map(() => ({ POSITION: still })) };
  glb.json.meshes = [
    { name: 'Mouth', primitives: [primitive], extras: { targetNames: curves.map(({ name }) => name) } },
  ];
  const channels: ClipChannel[] = [{ nodes: [0], path: 'weights', keys: interleave(curves) }];
  if (head) channels.push({ nodes: [1], path: 'rotation', keys: head });
  addClip(glb, CLIP, channels);
  return glb.pack();
}

export const gltf: TrackFormat = {
  label: 'glTF morph animation',
  suffix: '.glb',
  mimeType: 'model/gltf-binary',
  options: PERFORMANCE_OPTIONS,
  write: (track, options) =>
    options.avatar ? animateAvatar(options.avatar, [{ name: CLIP, track }], options) : writeStandIn(track, options),
};
