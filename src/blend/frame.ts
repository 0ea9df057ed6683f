import { ARTICULATOR_COUNT } from '../core/articulators.js';
import { VISEME_COUNT } from '../core/visemes.js';

const REST = VISEME_COUNT + ARTICULATOR_COUNT;

/** What the blender yields at the update rate: one Float64Array, reused, with these fields. */
export const Frame = {
  /** The 15 weights come first, and then the articulators. */
  mouth: VISEME_COUNT,
  level: REST,
  /** 1 less the pose's `coarticulation`, so that it is 0 at rest like the others. */
  crispness: REST + 1,
  /** Rises to 1 while a line plays, which takes the mouth from what is being listened to. */
  claim: REST + 2,
  speaking: REST + 3,
  /** The tween to this frame starts at `time` and lasts `interval`, in seconds of audio time. */
  time: REST + 4,
  interval: REST + 5,
  /** For tracing; 0 when it is off. */
  analysedAt: REST + 6,
  busyMs: REST + 7,
  workerAt: REST + 8,
  blendedAt: REST + 9,
  size: REST + 10,
} as const;

/** The fields before this one are tweened. */
export const TWEENED = Frame.speaking;

export type FrameSink = (frame: Float64Array) => void;
