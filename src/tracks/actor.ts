import { checkRange } from '../core/checks.js';
import { type Emotion, FACE_LAYERS, type FaceLayer, type FacePose } from '../core/face-pose.js';
import { createRestPose, type Pose } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import { createFace, type Face } from '../face/face.js';
import type { FaceSettings } from '../face/face-settings.js';
import { ease } from '../face/motion.js';
import type { EmotionCue, Track } from './track.js';

export interface PerformOptions extends Omit<FaceSettings, 'tier'> {
  /** Another seed gives another take. Default 0. */
  seed?: number | undefined;
  /** The emotion until the track's first tag. Default `neutral`. */
  emotion?: Emotion | 'neutral' | undefined;
}

export type Perform = boolean | PerformOptions;

/** Seconds in which a clip leaves rest, and in which it returns there after the sound has ended. */
const FADE_IN = 0.2;
const FADE_OUT = 0.4;
/** Long enough for the opening emotion to be there from the first frame. */
const WARM_UP = 0.6;

const optionsOf = (perform: Perform | undefined): PerformOptions => (typeof perform === 'object' ? perform : {});

/** The layers that move. */
export const layersOf = (perform: Perform | undefined): FaceLayer[] =>
  perform ? FACE_LAYERS.filter((layer) => !optionsOf(perform).mask?.includes(layer)) : [];

/** Lays a living face over a track. */
export class Actor {
  readonly end: Seconds;
  readonly #face: Face;
  readonly #cues: readonly EmotionCue[];
  readonly #fades: boolean;
  #next = 0;
  #time = 0;

  constructor(track: Track, perform: Perform, fades: boolean) {
    const { seed = 0, emotion = 'neutral', mask, idle, emphasis } = optionsOf(perform);
    // Mixed with the line's length, or every line of a batch would blink at the same moments.
    const take = checkRange('seed', seed, 0, 2 ** 32) * 2 ** 20 + (Math.round(track.duration * 1000) % 2 ** 20);
    this.#face = createFace({ seed: take, mask, idle, emphasis });
    this.#cues = track.emotions ?? [];
    this.#fades = fades;
    this.end = track.duration + (fades ? FADE_OUT : 0);
    this.#face.emote(emotion);
    this.#takeCues(0);
    this.#face.update(createRestPose(), WARM_UP);
  }

  /** Times must not go back. */
  at(time: Seconds, speech: Pose): FacePose {
    const pose = this.#face.update(speech, time - this.#time);
    this.#time = time;
    this.#takeCues(time);
    const share = this.#fades ? ease(time / FADE_IN) * ease((this.end - time) / FADE_OUT - 0.01) : 1;
    const { channels, emotions, gaze, head } = pose;
    for (const values of [channels, emotions]) for (let i = 0; i < values.length; i++) values[i] *= share;
    for (const direction of [gaze, head]) {
      direction.yaw *= share;
      direction.pitch *= share;
    }
    head.roll *= share;
    return pose;
  }

  #takeCues(time: Seconds): void {
    while (this.#cues[this.#next]?.start <= time) this.#face.emote(this.#cues[this.#next++].emotion);
  }
}
