export type { Direction, Rotation } from './core/face-pose.js';
export {
  EMOTIONS,
  type Emotion,
  FACE_CHANNELS,
  type FaceChannel,
  type FaceLayer,
  type FacePose,
} from './core/face-pose.js';
export { CONVERSATION_STATES, type ConversationState } from './face/conversation.js';
export type { EmoteOptions } from './face/emotions.js';
export { createFace, type Face, type FaceOptions } from './face/face.js';
export type { FaceSettings } from './face/face-settings.js';
export { type TierDistances, tierAt } from './face/tiers.js';
export { createFace2D, type Face2D, type Face2DColors } from './ui/face-2d.js';
