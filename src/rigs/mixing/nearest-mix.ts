import { ARTICULATOR_COUNT, BITE, CONTACT, VISEME_MOUTHS } from '../../core/articulators.js';
import { FF, PP, SIL, VISEME_COUNT } from '../../core/visemes.js';
import type { ShownMouth } from './shown-mouth.js';

/** How much a miss in each articulator shows. Contact and bite are given whole to PP and FF beforehand. */
const VISIBILITY = [0.5, 1.6, 0, 1.2, 1.3, 0, 0.15, 0.4];
/** What it costs to use a shape, and how much of that is left for the viseme being heard. */
const SHAPE_COST = 0.04;
const HEARD_COST = 0.1;
const SWEEPS = 10;

/** Finds the mix of a face's whole shapes that comes nearest to the articulators, by non-negative least squares. */
export class NearestMix {
  /** Sums to 1, or to more where the pose's own visemes do. */
  readonly weights = new Float64Array(VISEME_COUNT);
  readonly #shapes: readonly number[];
  readonly #bites: boolean;
  /** Each viseme's articulators, weighted by how much they show, and the square of that row's length. */
  readonly #rows = VISEME_MOUTHS.map((value, i) => value * VISIBILITY[i % ARTICULATOR_COUNT]);
  readonly #squares = new Float64Array(VISEME_COUNT);
  readonly #costs = new Float64Array(VISEME_COUNT);
  readonly #miss = new Float64Array(ARTICULATOR_COUNT);

  /** `sculpted` are the visemes that the face has a true shape for. */
  constructor(sculpted: readonly number[]) {
    this.#shapes = sculpted.filter((viseme) => viseme > FF).reverse();
    this.#bites = sculpted.includes(FF);
    for (const [i, value] of this.#rows.entries()) this.#squares[Math.floor(i / ARTICULATOR_COUNT)] += value * value;
  }

  solve(shown: ShownMouth): void {
    const { weights } = this;
    const { visemes, mouth, coarticulation } = shown;
    weights.fill(0);
    if (coarticulation > 0) {
      // Shapes that are not shut would hold the lips apart, so contact takes all of the room once they meet.
      weights[PP] = mouth[CONTACT];
      weights[FF] = this.#bites ? Math.min(mouth[BITE], 1 - weights[PP]) : 0;
      this.#descend(shown);
      let total = 0;
      for (let v = FF + 1; v < VISEME_COUNT; v++) total += weights[v];
      const room = (1 - weights[PP] - weights[FF]) * shown.apart;
      for (let v = FF + 1; v < VISEME_COUNT && total > room; v++) weights[v] *= room / total;
      weights[SIL] = Math.max(0, 1 - weights[PP] - weights[FF] - Math.min(total, room));
    }
    for (let v = 0; v < VISEME_COUNT; v++) weights[v] = weights[v] * coarticulation + visemes[v] * (1 - coarticulation);
  }

  /** Coordinate descent from nothing, a fixed number of times, so that the result is continuous in the pose. */
  #descend({ visemes, mouth }: ShownMouth): void {
    const { weights } = this;
    const shapes = this.#shapes;
    const rows = this.#rows;
    const miss = this.#miss;
    const costs = this.#costs;
    for (let a = 0; a < ARTICULATOR_COUNT; a++) {
      miss[a] = mouth[a] * VISIBILITY[a] - weights[FF] * rows[FF * ARTICULATOR_COUNT + a];
    }
    // Many mixes fit about as well, and the sound decides between them.
    for (let v = 0; v < VISEME_COUNT; v++) costs[v] = SHAPE_COST / (HEARD_COST + visemes[v]);
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (let s = 0; s < shapes.length; s++) {
        const v = shapes[s];
        const row = v * ARTICULATOR_COUNT;
        let slope = -costs[v] * weights[v];
        for (let a = 0; a < ARTICULATOR_COUNT; a++) slope += rows[row + a] * miss[a];
        const change = Math.max(-weights[v], slope / (this.#squares[v] + costs[v]));
        weights[v] += change;
        for (let a = 0; a < ARTICULATOR_COUNT; a++) miss[a] -= change * rows[row + a];
      }
    }
  }
}
