import { type Clock, ease, hash, UNIT } from './motion.js';

const CLOSING = 0.1;
/** Longer than a frame at 24 fps, so that every blink is drawn shut. */
const SHUT = 0.045;
const OPENNESS = 0.18;
const LENGTH = CLOSING + SHUT + OPENNESS;
/** A pause gets no blink this soon after another blink, and the other way round. */
const REFRACTORY = 0.9;
const PAUSE_CHANCE = 0.75;
const DOUBLE_CHANCE = 0.1;

/** Blinks at irregular times, and at most ends of a phrase. */
export class Blinks {
  /** 0 is open and 1 shut. */
  closure = 0;
  /** Stretches the gaps between blinks. */
  pace = 1;
  readonly #stream: number;
  #startedAt = -10.5;
  #pausedAt = -10.5;
  #dueAt: number;
  #count = 0;
  #pauses = 0;
  #wasSpeaking = false;
  #asked = false;

  constructor(stream: number) {
    this.#stream = stream;
    this.#dueAt = 0.4 + 3 * hash(stream, 0) * UNIT;
  }

  /** Blinks now, unless it just has. */
  ask(): void {
    this.#asked = true;
  }

  advance(clock: Clock, speaking: boolean): void {
    const { time } = clock;
    // From the start of the frame, so that every frame rate gives the same blink.
    const askedAt = time - clock.delta;
    if (this.#asked && askedAt - this.#startedAt > REFRACTORY) this.#startedAt = this.#pausedAt = askedAt;
    this.#asked = false;
    while (this.#dueAt <= time) this.#startDueBlink();
    if (this.#wasSpeaking && !speaking) {
      const wanted = hash(this.#stream + 1, this.#pauses++) * UNIT < PAUSE_CHANCE;
      if (wanted && time - this.#startedAt > REFRACTORY) this.#startedAt = this.#pausedAt = time;
    }
    this.#wasSpeaking = speaking;
    const age = time - this.#startedAt;
    this.closure = ease(Math.min(age / CLOSING, (LENGTH - age) / OPENNESS));
  }

  #startDueBlink(): void {
    if (this.#dueAt - this.#pausedAt > REFRACTORY) this.#startedAt = this.#dueAt;
    const draw = hash(this.#stream, ++this.#count) * UNIT;
    // Gaps between real blinks are skewed: most are short and a few are long.
    this.#dueAt += draw < DOUBLE_CHANCE ? LENGTH + 0.06 : this.pace * (1.4 + 2.6 * draw + 4.5 * draw ** 4);
  }
}
