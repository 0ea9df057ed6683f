import { GlbWriter } from '../../avatars/gltf/glb-writer.js';
import { placingOf } from '../../avatars/gltf/nodes.js';
import { LipSyncError, optionError, quote } from '../../core/errors.js';
import type { CurveOptions } from '../frames.js';
import { checkTrack, type Track } from '../track.js';
import { type Avatar, contentOf } from './avatar.js';
import { movesNothing } from './choose.js';
import { GltfPuppet } from './gltf-puppet.js';
import { addClip } from './keys.js';

/** A line, and what its animation is called. */
export interface Clip {
  readonly name: string;
  readonly track: Track;
}

/** The avatar's own file, as binary glTF, with an animation added for each clip. Nothing else in it changes. */
export function animateAvatar(
  avatar: Avatar,
  clips: Iterable<Clip>,
  options: Omit<CurveOptions, 'avatar'> = {},
): Uint8Array<ArrayBuffer> {
  const content = contentOf(avatar);
  if ('ids' in content) throw movesNothing('A glTF clip', avatar.kind);
  const glb = new GlbWriter(content.json, content.binary);
  const { nodes = [], animations = [] } = glb.json;
  const own = new Set(animations.map(({ name }) => name));
  const added = new Set<string>();
  for (const { name, track } of clips) {
    checkTrack(track);
    if (typeof name !== 'string' || !name) throw optionError(`A clip needs a name, not ${quote(name)}.`);
    if (added.has(name)) throw optionError(`Two clips are called ${quote(name)}. Rename one.`);
    if (own.has(name)) {
      const message = `The avatar has a clip called ${quote(name)} already. Rename the line, or use the avatar without it.`;
      throw new LipSyncError('invalid-avatar', message);
    }
    added.add(name);
    // A new one for each line, so that a clip does not depend on the one before.
    const puppet = new GltfPuppet(content, options);
    addClip(glb, name, puppet.record(track));
    for (const bone of puppet.bones.map((index) => nodes[index])) {
      if (bone.matrix) Object.assign(bone, placingOf(bone), { matrix: undefined });
    }
  }
  return glb.pack();
}
