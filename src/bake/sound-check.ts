import type { Pose } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import { SIL } from '../core/visemes.js';
import type { Span } from '../tracks/track.js';
import type { BakeWarning } from './types.js';

/** Less movement than this, in seconds or as a share of the time with sound, is a stray and not speech. */
const LEAST_SPEECH = 0.05;
const LEAST_SPEECH_SHARE = 0.01;
/** Beyond this many seconds it is speech, however much other sound surrounds it. */
const SURE_SPEECH = 2;
/** A rest shorter than this, in seconds, does not end a stretch of speech. */
const SHORT_GAP = 0.1;

/** Watches the poses of a bake for where the speech is, and for the lack of it. */
export class SoundCheck {
  readonly speech: Span[] = [];
  #soundSeconds = 0;
  readonly #fps: number;

  constructor(fps: number) {
    this.#fps = fps;
  }

  push({ visemes, level, speaking }: Pose, time: Seconds): void {
    if (level > 0) this.#soundSeconds += 1 / this.#fps;
    if (!speaking || visemes[SIL] > 0.5) return;
    const continues = time - (this.speech.at(-1)?.end ?? -Infinity) < SHORT_GAP;
    const start = continues ? (this.speech.pop() as Span).start : time;
    this.speech.push({ start, end: time + 1 / this.#fps });
  }

  warning(): BakeWarning | undefined {
    const spoken = this.speech.reduce((sum, { start, end }) => sum + end - start, 0);
    if (spoken >= Math.min(SURE_SPEECH, Math.max(LEAST_SPEECH, this.#soundSeconds * LEAST_SPEECH_SHARE))) return;
    if (this.#soundSeconds === 0) {
      const message = 'The audio is silent (under -60 dBFS), so the mouth stays at rest. Check the recording.';
      return { code: 'silent', message };
    }
    const message = 'The audio has sound but no speech, so the mouth stays at rest. Bake the voice track on its own.';
    return { code: 'no-speech', message };
  }
}
