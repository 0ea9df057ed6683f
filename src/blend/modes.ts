import { FITTED } from './fitted.js';
import type { MotionTuning } from './motion-tuning.js';
import type { ModeName } from './options.js';
import { type BlenderTuning, LISTENING, LOOKING_AHEAD } from './tuning.js';

/** The blender's numbers, which depend on how much of the future it is shown. */
export interface BlendMode {
  readonly visemes: BlenderTuning;
  readonly motion: MotionTuning;
}

export const MODES: Readonly<Record<ModeName, BlendMode>> = {
  listening: { visemes: LISTENING, motion: { ...FITTED.shared, ...FITTED.listening } },
  lookingAhead: { visemes: LOOKING_AHEAD, motion: { ...FITTED.shared, ...FITTED.lookingAhead } },
};
