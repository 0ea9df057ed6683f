import { type Clock, ease, hash, UNIT } from './motion.js';

const TRAVEL = 0.09;
/** Radians either way. Most darts stay on the listener's face; a few glance aside. */
const DART = 0.06;
const GLANCE = 0.17;
const GLANCE_CHANCE = 0.15;

/** Small quick eye movements with a hold between them. */
export class Darts {
  yaw = 0;
  pitch = 0;
  readonly #stream: number;
  /** Yaw and pitch of the last point, then of the next. */
  readonly #points = new Float64Array(4);
  #startedAt = -0.5;
  #dueAt: number;
  #count = 0;
  #away = false;

  constructor(stream: number) {
    this.#stream = stream;
    this.#dueAt = 0.3 + hash(stream, 0) * UNIT;
  }

  advance(clock: Clock): void {
    while (this.#dueAt <= clock.time) this.#startDueDart();
    const points = this.#points;
    const part = ease((clock.time - this.#startedAt) / TRAVEL);
    this.yaw = points[0] + (points[2] - points[0]) * part;
    this.pitch = points[1] + (points[3] - points[1]) * part;
  }

  #startDueDart(): void {
    const points = this.#points;
    const stream = this.#stream;
    const index = ++this.#count;
    this.#away = !this.#away && hash(stream + 1, index) * UNIT < GLANCE_CHANCE;
    const reach = this.#away ? GLANCE : DART;
    points[0] = points[2];
    points[1] = points[3];
    points[2] = reach * (2 * hash(stream + 2, index) * UNIT - 1);
    points[3] = reach * (hash(stream + 3, index) * UNIT - 0.5);
    this.#startedAt = this.#dueAt;
    this.#dueAt += 0.4 + (this.#away ? 0.7 : 2.2) * (hash(stream, index) * UNIT) ** 2;
  }
}
