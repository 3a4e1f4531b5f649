import { type Failure, failure, shiftPowerSums } from '@driftline/core';
import { censoredNormalModel, fitEm, meanBeyond } from '@driftline/em';
import { addOuter, sandwich, scaled } from '@driftline/numerics';
import { meanSquare, type Nodes } from '@driftline/kernel';
import { expectedMove, fitLine, type Line } from '../../features/least-squares.ts';

/** The Tobit fit `move = intercept + slope · (level − centre) + sigma · Z`, for one step. */
export interface FloorFit extends Line {
  sigma: number;
  /** The moves' total weight and effective count. */
  weight: number;
  count: number;
  levelVariance: number;
  /** Of the intercept, the slope and sigma. A sandwich, so it holds when moves have fat tails or a vol that depends on the level. */
  covariance: number[][];
}

type NoFit = Failure<'no-fit' | 'negative-autocorrelation'>;

const MODEL = censoredNormalModel(['level']);

/** Fits the moves that stay above a floor together with those that it cut short. Or says why it cannot. */
export function fitFloor(free: Nodes, hits: Nodes, floor: number): FloorFit | NoFit {
  const plain = fitLine(free);
  if (!plain) return failure('no-fit', 'Every move that stays above the floor starts from the same level.');
  const { centre, intercept, slope, residualVariance } = plain;
  const spread = Math.sqrt(plain.levelVariance);
  if (!(residualVariance > 1e-10 * meanSquare(free)))
    return failure('no-fit', 'The moves above the floor have no scatter about their drift.');

  // Exact rows enter a normal likelihood through their first two moments, which four rows can match.
  const rows = [-1, 1].flatMap((side) =>
    [-1, 1].map((sign) => [
      intercept + slope * side * spread + sign * Math.sqrt(residualVariance),
      0,
      side * spread,
      free.weight / 4,
    ]),
  );
  hits.levels.forEach((level, node) => rows.push([floor - level, -1, level - centre, hits.sums[0][node]]));
  // Weights that sum to Kish's count make the information that of so many equal rows.
  const weight = free.weight + hits.weight;
  const scale = weight / (free.squaredWeight + hits.squaredWeight);
  const columns = [0, 1, 2].map((field) => rows.map((row) => row[field]));
  const fit = fitEm(MODEL, { columns, weights: rows.map((row) => scale * row[3]) });
  if (!fit.params || !fit.covariance || !fit.converged) return failure('no-fit', fit.note ?? '');

  const line = { centre, intercept: fit.params[0], slope: fit.params[1], sigma: fit.params[2] };
  if (line.slope <= -1)
    return failure('negative-autocorrelation', 'Levels one step apart have no positive autocorrelation.');
  const meat = scoreProducts(line, free, hits, floor).map((row) => scaled(row, scale));
  return {
    ...line,
    weight,
    count: scale * weight,
    levelVariance: plain.levelVariance,
    covariance: sandwich(fit.covariance, meat),
  };
}

/** Σw·score·scoreᵀ. With z the standardised residual and u the centred level, an exact score is (z, zu, z² − 1)/σ. */
function scoreProducts(
  line: Omit<Line, 'covariance'> & { sigma: number },
  free: Nodes,
  hits: Nodes,
  floor: number,
): number[][] {
  const { centre, sigma } = line;
  let [zz, zzu, zzuu, skew, skewU, tails] = [0, 0, 0, 0, 0, 0];
  free.levels.forEach((level, node) => {
    const u = level - centre;
    const moves = free.sums.map((byNode) => byNode[node]);
    const residuals = shiftPowerSums(moves, expectedMove(line, level));
    const [s0, z1, z2, z3, z4] = residuals.map((sum, power) => sum / sigma ** power);
    zz += z2;
    zzu += z2 * u;
    zzuu += z2 * u * u;
    skew += z3 - z1;
    skewU += (z3 - z1) * u;
    tails += z4 - 2 * z2 + s0;
  });
  const products = [
    [zz, zzu, skew],
    [zzu, zzuu, skewU],
    [skew, skewU, tails],
  ];
  hits.levels.forEach((level, node) => {
    const u = level - centre;
    const z = (floor - level - expectedMove(line, level)) / sigma;
    addOuter(products, [1, u, z], hits.sums[0][node] * meanBeyond(-z) ** 2);
  });
  return products.map((row) => scaled(row, sigma ** -2));
}
