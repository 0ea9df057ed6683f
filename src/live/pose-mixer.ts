import { Frame } from '../blend/frame.js';
import { ARTICULATOR_COUNT } from '../core/articulators.js';
import { createRestPose, finishPose } from '../core/pose.js';
import { ANY_FRACTION } from '../core/units.js';
import { PP, SIL, VISEME_COUNT } from '../core/visemes.js';
import type { AudioClock } from './context/audio-clock.js';
import type { Pipeline } from './pipeline.js';

/** Seconds to rest when the audio clock stops, and back. */
const FADE = 0.2;
/** Seconds in which an interrupted source leaves the mouth, and for which it stays away while its sound dies down. */
const CUT_FADE = 0.06;
const CUT_HOLD = 0.45;

/** Makes one pose of a voice's two pipelines. */
export class PoseMixer {
  readonly pose = createRestPose();
  #presence = 1;
  #mixedAt = ANY_FRACTION;
  #cutAt = -10.5;

  /** Shuts the listening mouth for a moment. The clock must be up to date. */
  cut({ wall }: AudioClock): void {
    // A second cut holds the mouth shut for longer, and does not open it again.
    if (wall - this.#cutAt > CUT_FADE) this.#cutAt = wall - CUT_FADE * (1 - this.#uncutAt(wall));
  }

  #uncutAt(wall: number): number {
    const age = wall - this.#cutAt;
    return Math.min(1, Math.max(0, 1 - age / CUT_FADE, (age - CUT_HOLD) / CUT_FADE));
  }

  /** While not `alive`, no frames come and audio time stands still, so the mouth eases shut by the wall clock. */
  mix(listening: Pipeline | undefined, speaking: Pipeline | undefined, clock: AudioClock, alive: boolean): void {
    const { pose } = this;
    const step = (clock.wall - this.#mixedAt) / FADE;
    this.#mixedAt = clock.wall;
    this.#presence = Math.max(0, Math.min(1, this.#presence + (alive ? 4 * step : -step)));
    listening?.timeline.read();
    speaking?.timeline.read();
    const heard = listening?.timeline.values;
    const spoken = speaking?.timeline.values;
    const presence = this.#presence;
    const uncut = clock.wall - this.#cutAt > CUT_HOLD + CUT_FADE ? 1 : this.#uncutAt(clock.wall);
    const heardShare = uncut * (spoken ? spoken[SIL] * (1 - spoken[Frame.claim]) : 1);
    let total = 0;
    for (let v = PP; v < VISEME_COUNT; v++) {
      const weight = presence * ((spoken ? spoken[v] : 0) + (heard ? heard[v] * heardShare : 0));
      pose.visemes[v] = weight;
      total += weight;
    }
    pose.visemes[SIL] = Math.max(0, 1 - total);
    for (let a = 0, at = Frame.mouth; a < ARTICULATOR_COUNT; a++, at++) {
      pose.mouth[a] = Math.min(1, presence * ((spoken ? spoken[at] : 0) + (heard ? heard[at] * heardShare : 0)));
    }
    pose.coarticulation = 1 - Math.max(spoken ? spoken[Frame.crispness] : 0, heard ? heard[Frame.crispness] : 0);
    finishPose(pose);
    pose.level = presence * Math.max(spoken ? spoken[Frame.level] : 0, heard ? heard[Frame.level] * heardShare : 0);
    pose.speaking =
      alive &&
      ((spoken !== undefined && spoken[Frame.speaking] > 0) ||
        (heard !== undefined && heard[Frame.speaking] > 0 && heardShare > 0));
  }
}
