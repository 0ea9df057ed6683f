import { createRestPose, type FullPose, type Pose } from './pose.js';

/** What moves on top of speech. Each can be masked, so that face tracking or an animation can own it. */
export const FACE_LAYERS = Object.freeze(['blink', 'gaze', 'brows', 'head', 'emotion'] as const);
export type FaceLayer = (typeof FACE_LAYERS)[number];

/** The emotions, named as VRM 1.0 names its presets, in the order of `FacePose.emotions`. */
export const EMOTIONS = Object.freeze(['happy', 'sad', 'angry', 'surprised', 'relaxed'] as const);
export type Emotion = (typeof EMOTIONS)[number];

const LAYER_OF = {
  eyeBlinkLeft: 'blink',
  eyeBlinkRight: 'blink',
  eyeSquintLeft: 'blink',
  eyeSquintRight: 'blink',
  eyeWideLeft: 'blink',
  eyeWideRight: 'blink',
  eyeLookUpLeft: 'gaze',
  eyeLookUpRight: 'gaze',
  eyeLookDownLeft: 'gaze',
  eyeLookDownRight: 'gaze',
  eyeLookInLeft: 'gaze',
  eyeLookInRight: 'gaze',
  eyeLookOutLeft: 'gaze',
  eyeLookOutRight: 'gaze',
  browInnerUp: 'brows',
  browOuterUpLeft: 'brows',
  browOuterUpRight: 'brows',
  browDownLeft: 'brows',
  browDownRight: 'brows',
  cheekSquintLeft: 'emotion',
  cheekSquintRight: 'emotion',
  noseSneerLeft: 'emotion',
  noseSneerRight: 'emotion',
  mouthSmileLeft: 'emotion',
  mouthSmileRight: 'emotion',
  mouthFrownLeft: 'emotion',
  mouthFrownRight: 'emotion',
  jawOpen: 'emotion',
} as const satisfies Record<string, FaceLayer>;

export type FaceChannel = keyof typeof LAYER_OF;

/** ARKit's names for the channels that the layers move, in the order of `FacePose.channels`. */
export const FACE_CHANNELS: readonly FaceChannel[] = Object.freeze(Object.keys(LAYER_OF) as FaceChannel[]);

/** The layer that owns each of `FACE_CHANNELS`. */
export const CHANNEL_LAYERS: readonly FaceLayer[] = Object.values(LAYER_OF);

/** Each channel's place in `FacePose.channels`. */
export const CHANNEL = Object.fromEntries(FACE_CHANNELS.map((name, index) => [name, index])) as Readonly<
  Record<FaceChannel, number>
>;

/**
 * Radians from straight ahead. Positive `yaw` is towards the character's own left (the viewer's right),
 * and positive `pitch` is up.
 */
export interface Direction {
  yaw: number;
  pitch: number;
}

/** Positive `roll` tips the crown towards the character's own left shoulder. */
export interface Rotation extends Direction {
  roll: number;
}

/** The gaze angle at which an `eyeLook` channel reaches 1. */
export const FULL_GAZE = Math.PI / 6;

/** The whole face at one moment. Whatever yields one reuses it, so copy what you keep. */
export interface FacePose extends Pose {
  /** 0 to 1; `channels[i]` belongs to `FACE_CHANNELS[i]`. They already show the emotions and the gaze, and add to speech. */
  readonly channels: Float32Array;
  /** 0 to 1 with a sum of at most 1, for faces that have a whole expression per emotion and use no `channels` for it. */
  readonly emotions: Float32Array;
  /** Where the eyes look, relative to the head. */
  readonly gaze: Direction;
  /** Relative to the head's rest pose. */
  readonly head: Rotation;
  /** True once a masked layer has faded out: its values are 0, and a binding must leave its targets alone. */
  readonly masked: Record<FaceLayer, boolean>;
}

export function createRestFacePose(): FacePose & FullPose {
  return {
    ...createRestPose(),
    channels: new Float32Array(FACE_CHANNELS.length),
    emotions: new Float32Array(EMOTIONS.length),
    gaze: { yaw: 0, pitch: 0 },
    head: { yaw: 0, pitch: 0, roll: 0 },
    masked: { blink: false, gaze: false, brows: false, head: false, emotion: false },
  };
}

export function isFacePose(pose: Pose): pose is FacePose {
  return 'channels' in pose;
}
