import { ARTICULATORS, type Pose, VISEMES, type Viseme } from 'lipstream';
import { createRig } from 'lipstream/rigs';

const PP = VISEMES.indexOf('PP');
/** Weights that sum to less than this look like rest. */
const VISIBLE = 0.15;
const COARTICULATION = VISEMES.length + ARTICULATORS.length;

/** A pose as one row of numbers: the visemes, the articulators, and how far to follow those. The peers have only the first. */
export const createRow = (): Float32Array => new Float32Array(COARTICULATION + 1);

export function writeRow({ visemes, mouth, coarticulation = 1 }: Pose, row: Float32Array): Float32Array {
  row.set(visemes);
  row.set(mouth ?? [], VISEMES.length);
  row[COARTICULATION] = mouth ? coarticulation : 0;
  return row;
}

/** A pose that shows whatever `row` holds at the time. */
export const poseOfRow = (row: Float32Array): Pose => ({
  visemes: row.subarray(0, VISEMES.length),
  mouth: row.subarray(VISEMES.length, COARTICULATION),
  get coarticulation() {
    return row[COARTICULATION];
  },
  level: 0,
  speaking: false,
});

/** What the lanes plot, for any pose. */
export const gauge = createRig({
  format: 'lipstream.mapping',
  version: 2,
  name: 'gauge',
  channels: [{ name: 'gap' }, { name: 'jaw' }, { name: 'width', min: -1 }, { name: 'contact' }],
  visemes: {},
  articulators: {
    opening: { gap: 1 },
    jaw: { jaw: 1 },
    spreading: { width: 1 },
    rounding: { width: -1 },
    contact: { contact: 1 },
  },
});
export const [GAP, JAW, WIDTH, CONTACT] = gauge.channels.keys();

export function distanceBetween(some: Float32Array, others: Float32Array): number {
  let distance = 0;
  for (let i = 0; i < some.length; i++) distance += Math.abs(some[i] - others[i]);
  return distance;
}

export function heaviestOf(row: Float32Array): Viseme {
  let best = PP;
  let total = 0;
  for (let v = PP; v < VISEMES.length; v++) {
    total += row[v];
    if (row[v] > row[best]) best = v;
  }
  return total < VISIBLE ? 'sil' : VISEMES[best];
}
