import { meanOf, shiftPowerSums } from '@driftline/core';
import type { Nodes } from '@driftline/kernel';

/** A linear drift, as the move that it expects in one step: `intercept + slope · (level − centre)`. */
export interface Line {
  centre: number;
  intercept: number;
  /** e^(−βΔ) − 1: the autocorrelation of the level, less 1. */
  slope: number;
  /** Of `intercept` and `slope`. */
  covariance: readonly (readonly number[])[];
}

/** The regression of moves on their starting levels. Its centre is the mean level, so its intercept is the mean move. */
export interface LeastSquares extends Line {
  /** The mean squared distance from the centre, and the mean squared residual. */
  levelVariance: number;
  residualVariance: number;
}

/** With x = level − origin and d = move, three runs of sums: Σw·xᵖ to p = 4, Σw·d·xᵖ to 3, and Σw·d²·xᵖ to 2. */
export type RegressionSums = number[];
const [X, DX, DDX, SIZE] = [0, 5, 9, 12];

/** A variance below this share of the mean square it was taken from is rounding error. */
const ROUNDING = 1e-12;

export function emptySums(): RegressionSums {
  return new Array<number>(SIZE).fill(0);
}

/** Adds the moves from one level, given as their Σw, Σw·d and Σw·d². The hot loop's body. */
export function addMoves(
  sums: RegressionSums,
  x: number,
  weight: number,
  moves: number,
  squares: number,
): void {
  let term = weight;
  sums[0] += term;
  sums[1] += term *= x;
  sums[2] += term *= x;
  sums[3] += term *= x;
  sums[4] += term * x;
  sums[5] += term = moves;
  sums[6] += term *= x;
  sums[7] += term *= x;
  sums[8] += term * x;
  sums[9] += term = squares;
  sums[10] += term *= x;
  sums[11] += term * x;
}

/** The same sums with x − `by` in place of x. */
export function shifted(sums: RegressionSums, by: number): RegressionSums {
  const result = [...sums];
  shiftPowerSums(result, by, X, DX);
  shiftPowerSums(result, by, DX, DDX);
  return shiftPowerSums(result, by, DDX, SIZE);
}

export function meanMoveOf(sums: RegressionSums): number {
  return sums[DX] / sums[X];
}

interface Design {
  origin: number;
  /** Σw²/Σw, by which unequal weights widen the errors. */
  rowWeight: number;
  /** If `sums` are also weighed by a precision: the same sums weighed by its square. */
  bySquaredPrecision?: RegressionSums;
}

/** Least squares with White's covariance. Null when every move starts from one level. */
export function leastSquares(
  sums: RegressionSums,
  { origin, rowWeight, bySquaredPrecision }: Design,
): LeastSquares | null {
  const weight = sums[X];
  const meansOf = (totals: RegressionSums): number[] =>
    shifted(totals, sums[X + 1] / weight).map((sum) => sum / weight);
  const means = meansOf(sums);
  const [levelVariance, intercept, cross, square] = [means[X + 2], means[DX], means[DX + 1], means[DDX]];
  if (!(levelVariance > (ROUNDING * sums[X + 2]) / weight)) return null;
  const moveVariance = square - intercept * intercept;
  const scatters = moveVariance > ROUNDING * square;
  const slope =
    scatters && (cross / levelVariance) * cross > ROUNDING ** 2 * square ? cross / levelVariance : 0;

  const m = bySquaredPrecision ? meansOf(bySquaredPrecision) : means;
  // The mean of xᵖe² over the count, with the residual e = d − intercept − slope·x multiplied out.
  const [ee, xee, xxee] = [0, 1, 2].map((p) => {
    const crossed = intercept * m[DX + p] + slope * m[DX + p + 1];
    const fitted = intercept ** 2 * m[X + p] + slope * (2 * intercept * m[X + p + 1] + slope * m[X + p + 2]);
    return scatters ? ((m[DDX + p] - 2 * crossed + fitted) * rowWeight) / weight : 0;
  });
  return {
    centre: meanOf(origin, sums),
    intercept,
    slope,
    covariance: [
      [Math.max(ee, 0), xee / levelVariance],
      [xee / levelVariance, Math.max(xxee, 0) / levelVariance / levelVariance],
    ],
    levelVariance,
    residualVariance: scatters ? Math.max(moveVariance - slope * cross, 0) : 0,
  };
}

/** `leastSquares` on binned moves, each node weighed by its entry in `precisions` if they are given. O(nodes). */
export function fitLine(nodes: Nodes, precisions?: Float64Array): LeastSquares | null {
  const { levels, weight, squaredWeight } = nodes;
  if (nodes.min === nodes.max || levels.length < 2) return null;
  const [weights, moves, squares] = nodes.sums;
  // Sums about the mean level lose no digits to it.
  let origin = 0;
  for (let node = 0; node < levels.length; node++) origin += (weights[node] / weight) * levels[node];
  const sumsBy = (factors?: Float64Array): RegressionSums => {
    const sums = emptySums();
    for (let node = 0; node < levels.length; node++) {
      const by = factors ? factors[node] : 1;
      addMoves(sums, levels[node] - origin, by * weights[node], by * moves[node], by * squares[node]);
    }
    return sums;
  };
  const bySquaredPrecision = precisions && sumsBy(precisions.map((precision) => precision * precision));
  return leastSquares(sumsBy(precisions), { origin, rowWeight: squaredWeight / weight, bySquaredPrecision });
}

export function expectedMove({ centre, intercept, slope }: Omit<Line, 'covariance'>, level: number): number {
  return intercept + slope * (level - centre);
}
