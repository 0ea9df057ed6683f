import { CholeskyDecomposition, Matrix } from 'ml-matrix';

const NUDGE = 0.02;
const dot = (a: Float64Array, b: Float64Array) => {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
};

/** Levenberg and Marquardt's method, with slopes by finite differences. It yields each better point. */
export function* minimise(start: number[], missesAt: (point: number[]) => Float64Array): Generator<number[]> {
  let point = start;
  let misses = missesAt(point);
  for (let damping = 1e-3; damping < 10; ) {
    const slopes = point.map((value, i) =>
      missesAt(point.with(i, value + NUDGE)).map((miss, k) => (miss - misses[k]) / NUDGE),
    );
    const curvature = new Matrix(slopes.map((row) => slopes.map((column) => dot(row, column))));
    const downhill = Matrix.columnVector(slopes.map((slope) => -dot(slope, misses)));
    for (; damping < 10; damping *= 4) {
      const damped = Matrix.eye(point.length).mul(damping).add(curvature);
      const step = new CholeskyDecomposition(damped).solve(downhill).to1DArray();
      const trial = point.map((value, i) => value + step[i]);
      const trialMisses = missesAt(trial);
      if (dot(trialMisses, trialMisses) >= dot(misses, misses)) continue;
      [point, misses] = [trial, trialMisses];
      damping /= 3;
      yield point;
      break;
    }
  }
}
