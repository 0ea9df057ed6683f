import { STANDARD_PARAMETERS } from '../../avatars/live2d/model-file.js';
import { LipSyncError, optionError } from '../../core/errors.js';
import { EMOTIONS, FACE_CHANNELS } from '../../core/face-pose.js';
import { VISEMES } from '../../core/visemes.js';
import { createRig } from '../../rigs/rig.js';
import { layersOf } from '../actor.js';
import type { CurveOptions } from '../frames.js';
import { contentOf } from './avatar.js';
import { live2dPuppet, namedPuppet, type Puppet } from './puppet.js';

/** What a format's channels are. A `table` takes any. */
export type Dialect = 'table' | 'morphs' | 'vrm' | 'mmd' | 'live2d';

const USUAL_RIGS = { table: undefined, morphs: 'oculus', vrm: 'vrm', mmd: 'mmd', live2d: 'live2d' } as const;
/** What the rest of the face is usually called, beside each kind of mouth. Otherwise it has ARKit's names. */
const USUAL_FACES: Readonly<Record<string, readonly string[]>> = {
  vrm: ['blink', ...EMOTIONS],
  mmd: ['まばたき', 'にこり', '困る', '怒り', 'びっくり', 'なごみ'],
};
const VISEME_PUPPET: Puppet = { channels: VISEMES, visemesOnly: true, apply: ({ visemes }) => visemes };

export function movesNothing(format: string, kind: string): LipSyncError {
  const cure = kind === 'Live2D' ? 'live2d' : 'gltf';
  return new LipSyncError(
    'invalid-avatar',
    `${format} would move nothing on this ${kind} avatar. Use the ${cure} format.`,
  );
}

function avatarPuppet(dialect: Dialect, { avatar, rig, tuning, perform }: CurveOptions): Puppet | undefined {
  if (avatar === undefined) return undefined;
  const content = contentOf(avatar);
  const fitting = { live2d: ['Live2D'], vrm: ['VRM 0.x', 'VRM 1.0'], mmd: ['glTF', 'VRM 0.x', 'VRM 1.0'] }[
    dialect as string
  ];
  if (fitting && !fitting.includes(avatar.kind)) {
    throw movesNothing({ live2d: 'A Live2D motion', vrm: 'A .vrma' }[dialect as string] ?? 'A .vmd', avatar.kind);
  }
  if ('ids' in content) return live2dPuppet(content, { rig, tuning }, layersOf(perform));
  if (dialect === 'vrm' && !content.inventory.expressions?.names.length) {
    throw movesNothing('A .vrma moves only expressions, so it', avatar.kind);
  }
  // A .vrma reaches only expressions, and a .vmd only morphs.
  const reach = {
    vrm: { meshes: [], jaw: undefined, cure: 'A .vrma moves only expressions; the gltf format moves any morph.' },
    mmd: { expressions: undefined, jaw: undefined },
  }[dialect as string];
  return namedPuppet({ ...content.inventory, ...reach }, { rig, tuning }, layersOf(perform));
}

/** The channels of the avatar if there is one, and otherwise those of the rig and of a usual face around it. */
export function choosePuppet(dialect: Dialect, options: CurveOptions): Puppet {
  const own = avatarPuppet(dialect, options);
  if (own) return own;
  const { tuning, perform, rig = USUAL_RIGS[dialect] ?? (perform ? 'arkit' : undefined) } = options;
  if (rig === undefined && tuning !== undefined)
    throw optionError('A tuning corrects a rig. Name a rig or an avatar too.');
  if (rig === undefined) return VISEME_PUPPET;
  const mouth = createRig(rig, { tuning });
  if (!perform) return mouth;
  const withMouth = (face: readonly string[]) => [...new Set([...mouth.channels, ...face])];
  if (dialect === 'live2d' || mouth.name.startsWith('live2d')) {
    return live2dPuppet({ ids: withMouth(STANDARD_PARAMETERS), lipSyncIds: [] }, { rig, tuning }, layersOf(perform));
  }
  const names = withMouth(USUAL_FACES[dialect] ?? USUAL_FACES[mouth.name] ?? FACE_CHANNELS);
  return namedPuppet(
    { meshes: [{ name: 'face', names }], hasHead: false, hasEyes: false },
    { rig, tuning },
    layersOf(perform),
  );
}
