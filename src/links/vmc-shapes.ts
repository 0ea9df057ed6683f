import { checkOneOf } from '../core/checks.js';
import { CHANNEL, CHANNEL_LAYERS, EMOTIONS, FACE_CHANNELS, type FacePose, isFacePose } from '../core/face-pose.js';
import type { Pose } from '../core/pose.js';
import { SIL } from '../core/visemes.js';
import type { Mapping, TuningOptions } from '../rigs/mapping.js';
import { createRig } from '../rigs/rig.js';

const NAMINGS = ['vrm0', 'vrm1', 'perfect-sync'] as const;

export interface VmcShapeOptions {
  /** The blend shapes to send, or a mapping of your own. Default `vrm0`, which receivers take for any VRM. */
  rig?: (typeof NAMINGS)[number] | Mapping | undefined;
  /** Another name for `rig`. */
  mapping?: VmcShapeOptions['rig'];
  /** Tunes the mapping, by the channel names of the preset `vrm` or `arkit`. */
  tuning?: TuningOptions | undefined;
}

/** Blend shape values by name. */
export type Shapes = Map<string, number>;

const VRM0_NAMES: Record<string, string> = {
  aa: 'A',
  ih: 'I',
  ou: 'U',
  ee: 'E',
  oh: 'O',
  blink: 'Blink',
  happy: 'Joy',
  sad: 'Sorrow',
  angry: 'Angry',
  relaxed: 'Fun',
  surprised: 'Surprised',
};

const RENAME = {
  vrm0: (name: string) => VRM0_NAMES[name] ?? name,
  vrm1: (name: string) => name,
  'perfect-sync': (name: string) => name[0].toUpperCase() + name.slice(1),
};

type Add = (name: string, value: number) => void;

function addExpressions({ masked, channels, emotions, visemes }: FacePose, add: Add): void {
  // A VRM emotion is a whole face, mouth and eyelids included, so it and speech and blinks make room for each other.
  const room = 0.4 + 0.6 * visemes[SIL];
  let total = 0;
  for (let i = 0; i < EMOTIONS.length && !masked.emotion; i++) {
    add(EMOTIONS[i], emotions[i] * room);
    total += emotions[i] * room;
  }
  if (!masked.blink) add('blink', channels[CHANNEL.eyeBlinkLeft] * Math.max(0, 1 - total));
}

function addChannels({ masked, channels }: FacePose, add: Add): void {
  FACE_CHANNELS.forEach((name, i) => {
    if (!masked[CHANNEL_LAYERS[i]]) add(name, channels[i]);
  });
}

/** Makes a function from a pose to its blend shapes. The result is reused. */
export function createShapeMap({
  mapping = 'vrm0',
  rig: choice = mapping,
  tuning,
}: VmcShapeOptions): (pose: Pose) => Shapes {
  const naming = typeof choice === 'string' ? checkOneOf('rig', choice, NAMINGS) : undefined;
  const arkit = naming === 'perfect-sync';
  const rig = createRig(typeof choice === 'string' ? (arkit ? 'arkit' : 'vrm') : choice, { tuning });
  const rename = RENAME[naming ?? 'vrm1'];
  const shapes: Shapes = new Map();
  const add: Add = (name, value) => {
    const key = rename(name);
    shapes.set(key, Math.max(-1, Math.min(1, (shapes.get(key) ?? 0) + value)) || 0);
  };
  return (pose) => {
    shapes.clear();
    const values = rig.apply(pose);
    for (let i = 0; i < values.length; i++) add(rig.channels[i], values[i]);
    if (naming && isFacePose(pose)) (arkit ? addChannels : addExpressions)(pose, add);
    return shapes;
  };
}
