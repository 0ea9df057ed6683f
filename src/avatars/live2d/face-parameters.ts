import { CHANNEL, type FaceLayer, type FacePose, FULL_GAZE } from '../../core/face-pose.js';

const DEGREES = 180 / Math.PI;

/** Cubism's standard parameters, in the order in which `readFace` fills them. */
export const FACE_PARAMETERS: readonly (readonly [id: string, layer: FaceLayer])[] = [
  ['ParamEyeLOpen', 'blink'],
  ['ParamEyeROpen', 'blink'],
  ['ParamEyeBallX', 'gaze'],
  ['ParamEyeBallY', 'gaze'],
  ['ParamBrowLY', 'brows'],
  ['ParamBrowRY', 'brows'],
  ['ParamAngleX', 'head'],
  ['ParamAngleY', 'head'],
  ['ParamAngleZ', 'head'],
  ['ParamEyeLSmile', 'emotion'],
  ['ParamEyeRSmile', 'emotion'],
  ['ParamMouthForm', 'emotion'],
];

/** The first two scale the value that the model has; the rest add to it. */
export const SCALED_COUNT = 2;

export function readFace({ channels, gaze, head }: FacePose, into: Float32Array): void {
  for (let side = 0; side < 2; side++) {
    const open = 1 + 0.25 * channels[CHANNEL.eyeWideLeft + side] - 0.3 * channels[CHANNEL.eyeSquintLeft + side];
    into[side] = open * (1 - channels[CHANNEL.eyeBlinkLeft + side]);
    const raised = 0.5 * (channels[CHANNEL.browInnerUp] + channels[CHANNEL.browOuterUpLeft + side]);
    into[4 + side] = raised - channels[CHANNEL.browDownLeft + side];
    into[9 + side] = channels[CHANNEL.cheekSquintLeft + side];
  }
  into[2] = gaze.yaw / FULL_GAZE;
  into[3] = gaze.pitch / FULL_GAZE;
  into[6] = head.yaw * DEGREES;
  into[7] = head.pitch * DEGREES;
  into[8] = head.roll * DEGREES;
  into[11] = channels[CHANNEL.mouthSmileLeft] - channels[CHANNEL.mouthFrownLeft];
}
