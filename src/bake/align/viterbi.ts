/** The index of silence among the phones. */
export const SILENCE = 0;
/** Stands for a pause where a word's index is expected. */
export const PAUSE = -1;

// All costs are in nats, against the likeliest phone of each frame.
/** The most that one frame can cost, so that a few frames that the model gets wrong cannot derail the path. */
const WORST_FRAME = 7;
/** What a frame of speech costs inside a pause, which thereby takes up words that the transcript lacks. */
export const UNSCRIPTED_FRAME = 3;
const PAUSE_COST = 4;
/** Leaving out a word that was never said. */
const SKIP_COST = 30;
/** Paths this far behind the best are dropped, and so are those this many words away from it. */
const BEAM = 200;
const REACH_WORDS = 80;
/**
 * When even the best path costs more than this for a frame of speech, it is probably lost in an ad-lib or a cut.
 * The beam then widens by a multiple of the excess, and so keeps the right path until that catches up.
 */
const LOST_FRAME = 0.7;
const WIDENING = 3;
const WIDEST_BEAM = 5000;
/** A phone lasts at least this many frames. */
const STATES = 3;

/** One phone or pause of a path. Frames count from 0, and `end` is the first frame after it. */
export interface Step {
  readonly word: number;
  readonly phone: number;
  readonly start: number;
  readonly end: number;
  /** What its frames cost. */
  readonly cost: number;
  readonly previous: Step | undefined;
}

/** A phone at one place in the transcript, with the best path into each of its states. */
class Unit {
  readonly costs = new Array<number>(STATES).fill(Infinity);
  readonly #entryCosts = new Array<number>(STATES).fill(0);
  readonly #paths = new Array<Step | undefined>(STATES).fill(undefined);

  constructor(
    readonly word: number,
    readonly phone: number,
  ) {}

  get exitCost(): number {
    return this.costs[STATES - 1];
  }

  exit(frame: number): Step {
    const previous = this.#paths[STATES - 1];
    const cost = this.exitCost - this.#entryCosts[STATES - 1];
    return { word: this.word, phone: this.phone, start: previous?.end ?? 0, end: frame, cost, previous };
  }

  /** Takes one frame, and returns the lowest cost of its states. */
  advance(entryCost: number, entryPath: Step | undefined, frameCost: number): number {
    const { costs } = this;
    let lowest = entryCost;
    for (let state = STATES - 1; state > 0; state--) {
      if (state < STATES - 1 || costs[state - 1] < costs[state]) {
        costs[state] = costs[state - 1];
        this.#entryCosts[state] = this.#entryCosts[state - 1];
        this.#paths[state] = this.#paths[state - 1];
      }
      lowest = Math.min(lowest, costs[state]);
      costs[state] += frameCost;
    }
    costs[0] = entryCost + frameCost;
    this.#entryCosts[0] = entryCost;
    this.#paths[0] = entryPath;
    return lowest + frameCost;
  }
}

/** A word's pronunciations side by side, after the pause that may come before it. */
interface Slot {
  readonly pause: Unit;
  readonly ways: readonly (readonly Unit[])[];
  lowest: number;
}

/**
 * Finds the cheapest way through a transcript, one frame at a time. Only the words around the best path have state,
 * and paths share their past, so memory grows with the phones found and not with frames times words.
 */
export class Viterbi {
  /** The words in reach, from `first` on. The slot after the last word holds the closing pause. */
  readonly #slots: Slot[] = [];
  #first = 0;
  #frame = 0;
  #best = 0;
  #bestWord = 0;
  #beam = BEAM;
  readonly #frameCosts: number[] = [];
  /** The cheapest way to stand between two words at the start of this frame. */
  #betweenCost = 0;
  #betweenPath: Step | undefined;
  readonly #wordCount: number;
  readonly #waysOf: (word: number) => readonly (readonly number[])[];
  readonly #costOnly: boolean;

  /** `waysOf` gives each pronunciation of a word as phone indices. With `costOnly`, no path is kept and the beam never widens. */
  constructor(wordCount: number, waysOf: (word: number) => readonly (readonly number[])[], costOnly = false) {
    this.#wordCount = wordCount;
    this.#waysOf = waysOf;
    this.#costOnly = costOnly;
  }

  push(logProbabilities: ArrayLike<number>): void {
    const frameCosts = this.#frameCosts;
    const slots = this.#slots;
    let top = -Infinity;
    for (let i = 0; i < logProbabilities.length; i++) top = Math.max(top, logProbabilities[i]);
    for (let i = 0; i < logProbabilities.length; i++) frameCosts[i] = Math.min(top - logProbabilities[i], WORST_FRAME);
    frameCosts[SILENCE] = Math.min(frameCosts[SILENCE], UNSCRIPTED_FRAME);

    const bestBefore = this.#best;
    const limit = bestBefore + this.#beam;
    const lastWord = Math.min(this.#wordCount, this.#bestWord + REACH_WORDS);
    this.#best = Infinity;
    this.#startBetween();
    for (let word = this.#first; word <= this.#wordCount; word++) {
      if (word - this.#first === slots.length) {
        if (word > lastWord || this.#betweenCost > limit) break;
        slots.push(this.#createSlot(word));
      }
      const slot = slots[word - this.#first];
      this.#advance(slot, limit);
      if (slot.lowest < this.#best) {
        this.#best = slot.lowest;
        this.#bestWord = word;
      }
    }
    this.#frame++;
    if (!this.#costOnly && frameCosts[SILENCE] > 0) {
      const widened = this.#beam + WIDENING * (this.#best - bestBefore - LOST_FRAME);
      this.#beam = Math.max(BEAM, Math.min(widened, WIDEST_BEAM));
    }
    while (slots[0].lowest > this.#best + this.#beam || this.#first < this.#bestWord - REACH_WORDS) {
      slots.shift();
      this.#first++;
    }
    while (slots[slots.length - 1].lowest > this.#best + 2 * this.#beam) slots.pop();
  }

  /** The best path in order, and its cost. Words that the audio never reached count as left out. */
  finish(): { steps: Step[]; cost: number } {
    this.#startBetween();
    for (const slot of this.#slots) {
      this.#offer(slot.pause);
      this.#leave(slot);
    }
    const unreached = Math.max(0, this.#wordCount - this.#first - this.#slots.length);
    const steps: Step[] = [];
    for (let step = this.#betweenPath; step; step = step.previous) steps.push(step);
    return { steps: steps.reverse(), cost: this.#betweenCost + unreached * SKIP_COST };
  }

  #createSlot(word: number): Slot {
    const ways = word < this.#wordCount ? this.#waysOf(word) : [];
    return {
      pause: new Unit(PAUSE, SILENCE),
      ways: ways.map((phones) => phones.map((phone) => new Unit(word, phone))),
      lowest: Infinity,
    };
  }

  #startBetween(): void {
    this.#betweenCost = this.#frame ? Infinity : 0;
    this.#betweenPath = undefined;
  }

  #offer(unit: Unit): void {
    if (unit.exitCost >= this.#betweenCost) return;
    this.#betweenCost = unit.exitCost;
    this.#betweenPath = this.#costOnly ? undefined : unit.exit(this.#frame);
  }

  /** Moves from before a word to after it: through its last phone, or by leaving it out. */
  #leave({ ways }: Slot): void {
    if (ways.length) this.#betweenCost += SKIP_COST;
    for (const units of ways) this.#offer(units[units.length - 1]);
  }

  #advance(slot: Slot, limit: number): void {
    const frame = this.#frame;
    const pauseCost = this.#betweenCost + (frame ? PAUSE_COST : 0);
    const pausePath = this.#betweenPath;
    this.#offer(slot.pause);
    const betweenCost = this.#betweenCost;
    const betweenPath = this.#betweenPath;
    this.#leave(slot);

    let lowest = slot.pause.advance(pauseCost, pausePath, this.#frameCosts[SILENCE]);
    for (const units of slot.ways) {
      // Backwards, so that each unit reads its predecessor as the last frame left it.
      for (let i = units.length - 1; i > 0; i--) {
        const before = units[i - 1];
        const entered = before.exitCost <= limit;
        const path = entered && !this.#costOnly ? before.exit(frame) : undefined;
        const cost = units[i].advance(entered ? before.exitCost : Infinity, path, this.#frameCosts[units[i].phone]);
        lowest = Math.min(lowest, cost);
      }
      lowest = Math.min(lowest, units[0].advance(betweenCost, betweenPath, this.#frameCosts[units[0].phone]));
    }
    slot.lowest = lowest;
  }
}
