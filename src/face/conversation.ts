import { checkOneOf } from '../core/checks.js';
import { ANY_FRACTION } from '../core/units.js';
import { type Clock, Followers, hash, UNIT } from './motion.js';

/** `listening` is for while the other side talks, and `idle` for when it is nobody's turn. */
export const CONVERSATION_STATES = Object.freeze(['idle', 'listening', 'thinking', 'speaking'] as const);
export type ConversationState = (typeof CONVERSATION_STATES)[number];

/**
 * Angles are radians. `look` and `turn` are where the eyes and the head go, `[aside, up]`, and `tilt` tips the head.
 * `steady` is how much of the idle darting and turning stops, and `blinkPace` stretches the gaps between blinks.
 * A listener holds eye contact and blinks less, a thinker looks up and away, and a speaker blinks more.
 */
const MANNERS = {
  idle: { look: [0, 0], turn: [0, 0], tilt: 0, raise: 0, knit: 0, steady: 0, blinkPace: 1 },
  listening: { look: [0, 0], turn: [0, -0.025], tilt: 0.07, raise: 0.14, knit: 0, steady: 0.7, blinkPace: 1.35 },
  thinking: { look: [0.3, 0.2], turn: [0.09, 0.045], tilt: -0.04, raise: 0, knit: 0.22, steady: 0.3, blinkPace: 1 },
  speaking: { look: [0, 0], turn: [0, 0.01], tilt: 0, raise: 0, knit: 0, steady: 0.15, blinkPace: 0.8 },
} as const;

const [YAW, PITCH, ROLL, RAISE, KNIT, STEADY, ATTENTION] = [0, 1, 2, 3, 4, 5, 6];
/** A listener's nod: seconds for one dip, and its depth in radians. */
const DIP = 0.48;
const DEPTH = 0.075;
const DOUBLE_CHANCE = 0.45;

/** How a face takes part in a conversation. Everything blends from where it is, and the eyes lead the head. */
export class Conversation {
  state: ConversationState = 'idle';
  readonly look = { yaw: ANY_FRACTION, pitch: ANY_FRACTION };
  readonly head = { yaw: ANY_FRACTION, pitch: ANY_FRACTION, roll: ANY_FRACTION };
  /** Radians down. */
  nod = ANY_FRACTION;
  raise = ANY_FRACTION;
  knit = ANY_FRACTION;
  restlessness = ANY_FRACTION;
  blinkPace = 1;
  readonly #eyes = new Followers(2, 0.25);
  readonly #rest = new Followers(ATTENTION + 1, 0.7);
  readonly #stream: number;
  #turns = 0;
  #nods = 0;
  #dips = 0;
  #noddedAt = -10.5;
  #nodDueAt = Number.POSITIVE_INFINITY;

  constructor(stream: number) {
    this.#stream = stream;
  }

  enter(state: ConversationState, clock: Clock): void {
    if (checkOneOf('state', state, CONVERSATION_STATES) === this.state) return;
    this.state = state;
    const { look, turn, tilt, raise, knit, steady, blinkPace } = MANNERS[state];
    const side = hash(this.#stream, ++this.#turns) * UNIT < 0.5 ? -1 : 1;
    const listens = state === 'listening';
    this.#eyes.targets.set([side * look[0], look[1]]);
    this.#rest.targets.set([side * turn[0], turn[1], side * tilt, raise, knit, steady, Number(listens)]);
    this.blinkPace = blinkPace;
    // Later than the longest nod lasts, so that none cuts into another.
    this.#nodDueAt = listens ? clock.time + 1 + hash(this.#stream + 1, this.#turns) * UNIT : Number.POSITIVE_INFINITY;
  }

  advance(clock: Clock): void {
    this.#eyes.advance(clock);
    this.#rest.advance(clock);
    while (this.#nodDueAt <= clock.time) {
      this.#noddedAt = this.#nodDueAt;
      this.#dips = hash(this.#stream + 2, ++this.#nods) * UNIT < DOUBLE_CHANCE ? 2 : 1;
      this.#nodDueAt += 2 + 2.5 * hash(this.#stream + 3, this.#nods) * UNIT;
    }
    const { values } = this.#rest;
    const dips = (clock.time - this.#noddedAt) / DIP;
    const dip = dips < this.#dips ? Math.sin(Math.PI * dips) ** 2 * (1 - 0.25 * dips) : 0;
    this.nod = DEPTH * dip * values[ATTENTION];
    this.look.yaw = this.#eyes.values[YAW];
    this.look.pitch = this.#eyes.values[PITCH];
    this.head.yaw = values[YAW];
    this.head.pitch = values[PITCH];
    this.head.roll = values[ROLL];
    this.raise = values[RAISE];
    this.knit = values[KNIT];
    this.restlessness = 1 - values[STEADY];
  }
}
