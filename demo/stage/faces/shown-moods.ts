import { createFace } from 'lipstream/face';
import type { Mesh } from 'three';
import { MOODS, type Mood } from '../setup/settings.js';
import type { Puppet } from './framing.js';
import { REST } from './view.js';

/** The emotions that change anything on a model's face. Names would not tell: many a VRM has empty expressions. */
export function findMoods({ root, binding, settle, expressed }: Puppet): Mood[] {
  const meshes = root.getObjectsByProperty('isMesh', true) as Mesh[];
  function lookOf(mood: Mood): number[] {
    const face = createFace({ seed: 1, idle: 0, emphasis: 0, mask: ['blink', 'gaze', 'head'] });
    face.emote(mood);
    binding.update(face.update(REST, 2), 2);
    settle?.(0);
    return [...meshes.flatMap((mesh) => mesh.morphTargetInfluences ?? []), ...(expressed?.() ?? [])];
  }
  const neutral = lookOf('neutral');
  const differs = (look: number[]) => look.some((value, at) => Math.abs(value - neutral[at]) > 0.05);
  return MOODS.filter((mood) => mood === 'neutral' || differs(lookOf(mood)));
}
