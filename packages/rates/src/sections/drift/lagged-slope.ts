import { effectiveCount } from '@driftline/numerics';
import { decayedTime } from '../../models/decayed-time.ts';
import type { LevelSeries } from './level-series.ts';

/** How the level's expected move depends on the level, not yet corrected for bias. */
export interface Slope {
  /** The effective count of the moves fitted, and how many steps they reach back over. */
  count: number;
  reach: number;
  /** Over `steps` steps the level keeps 1 + steps · slope of its distance from α. */
  steps: number;
  slope: number;
  slopeError: number;
  /** The variance of one step's shock to the level, and of the level. */
  stepVariance: number;
  levelVariance: number;
  /** Where the level started and ended, its mean, and its mean move in a step. */
  first: number;
  last: number;
  mean: number;
  meanMove: number;
  /** The variance a step that came across gaps, and so is in the level but not in the moves fitted. */
  gapVariance: number;
}

/** A slope between levels that lie `steps` apart. */
export interface LaggedSlope extends Slope {
  /** The standard error of `stepVariance`. */
  stepVarianceError: number;
  /** Of levels that far apart. */
  correlation: number;
}

/** The fewest moves for each step of a lag. */
export const MOVES_PER_LAG = 12;
/** Standard errors by which levels a lag apart must be correlated, for anything to last that long. */
const SIGNIFICANT = 3;

/**
 * The slopes at lags of 1, 2, 4, … levels, for as long as the series can show one. Each level is the mean over half
 * a lag, which thins out spikes and noise. O(levels · lags).
 */
export function laggedSlopes({ levels, weights, spacing }: LevelSeries): LaggedSlope[] {
  const slopes: LaggedSlope[] = [];
  const means = levels.slice();
  for (let lag = 1, width = 1; ; lag *= 2) {
    if (lag > 2 * width) {
      for (let at = means.length - 1; at >= width; at--) means[at] = (means[at] + means[at - width]) / 2;
      width *= 2;
    }
    const slope = instrumented(
      means.subarray(width - 1),
      weights.subarray(width - 1 + 2 * lag),
      lag,
      spacing,
    );
    if (!slope) return slopes;
    slopes.push(slope);
  }
}

/**
 * Hall's instrumental-variable autoregression. Of three levels z, x and y, each `lag` after the last, the
 * persistence is cov(z, y)/cov(z, x). A spike that fades within the lag is in at most one of them, so it plays no part.
 * The weights are those of the ys.
 */
function instrumented(
  levels: Float64Array,
  weights: Float64Array,
  lag: number,
  spacing: number,
): LaggedSlope | null {
  const { count, means, zz, zx, zy } = momentsOf(levels, weights, lag);
  const chance = zz * Math.sqrt(Math.ceil(lag / 2) / count);
  if (!(count >= (MOVES_PER_LAG - 2) * lag && zx > SIGNIFICANT * chance && zy > 0)) return null;
  const persistence = zy / zx;
  const { squares, fourths, autocovariance, neweyWest } = residualsOf(levels, weights, lag, {
    means,
    persistence,
  });
  if (!(squares > 0)) return null;

  // What fades is in one residual and out of the next, so it leaves their long-run variance.
  const error = squares * Math.sqrt((16 * lag) / (3 * count));
  const variance = Math.max(squares + 2 * autocovariance, error / 2);
  const tails = Math.sqrt(1 + (3 / 16) * Math.max(fourths / squares ** 2 - 3, 0));
  // With few lags in the window Newey and West's error is too small, so it is at least that of Gaussian shocks.
  // That floor and the factor on it restore the coverage of the interval in simulation.
  const persistenceError =
    Math.sqrt(Math.max(neweyWest / zx, (variance * lag) / (count * persistence)) / zx) *
    (1 + (3 * lag) / count);
  const steps = lag * spacing;
  // Reversion undoes some of each shock within the lag.
  const shocks = decayedTime(Math.max((-2 * Math.log(persistence)) / steps, 0), steps);
  return {
    count: count * spacing,
    reach: weights.length * spacing,
    steps,
    slope: (persistence - 1) / steps,
    slopeError: persistenceError / steps,
    stepVariance: variance / shocks,
    stepVarianceError: Math.hypot(tails * error, (variance * persistenceError) / persistence) / shocks,
    levelVariance: zx,
    correlation: zx / zz,
    first: levels[lag],
    last: levels[levels.length - 1],
    mean: means[1],
    meanMove: (means[2] - means[1]) / steps,
    gapVariance: 0,
  };
}

type Moments = Record<'count' | 'zz' | 'zx' | 'zy', number> & { means: number[] };

/** The effective count, the means of z, x and y, and z's covariances. A hot loop: it allocates nothing per row. */
function momentsOf(levels: Float64Array, weights: Float64Array, lag: number): Moments {
  // Sums about a level of the series lose no digits to its offset.
  const origin = levels[levels.length - 1];
  // prettier-ignore
  let weight = 0, squaredWeight = 0, zs = 0, xs = 0, ys = 0, zz = 0, zx = 0, zy = 0;
  for (let at = 0; at < weights.length; at++) {
    const w = weights[at];
    const z = levels[at] - origin;
    const x = levels[at + lag] - origin;
    const y = levels[at + 2 * lag] - origin;
    weight += w;
    squaredWeight += w * w;
    zs += w * z;
    xs += w * x;
    ys += w * y;
    zz += w * z * z;
    zx += w * z * x;
    zy += w * z * y;
  }
  const centred = (products: number, others: number): number => (products - (zs * others) / weight) / weight;
  return {
    count: effectiveCount({ weight, squaredWeight }),
    means: [zs, xs, ys].map((sum) => origin + sum / weight),
    zz: centred(zz, zs),
    zx: centred(zx, xs),
    zy: centred(zy, ys),
  };
}

/**
 * Of the residuals e = y − persistence · x: their mean square and fourth power, their covariance with those a lag before, and Newey and
 * West's variance of the mean of z · e, by moving sums over three lags. A hot loop, as above.
 */
function residualsOf(
  levels: Float64Array,
  weights: Float64Array,
  lag: number,
  { means: [meanZ, meanX, meanY], persistence }: { means: number[]; persistence: number },
): Record<'squares' | 'fourths' | 'autocovariance' | 'neweyWest', number> {
  const terms = new Array<number>(3 * lag).fill(0);
  // prettier-ignore
  let weight = 0, squares = 0, fourths = 0, autocovariance = 0, moving = 0, neweyWest = 0;
  for (let at = 0, slot = 0; at < weights.length + terms.length; at++) {
    let term = 0;
    if (at < weights.length) {
      const z = levels[at] - meanZ;
      const x = levels[at + lag] - meanX;
      const residual = levels[at + 2 * lag] - meanY - persistence * x;
      const weighted = weights[at] * residual;
      weight += weights[at];
      squares += weighted * residual;
      fourths += weighted * residual * residual * residual;
      autocovariance += weighted * (x - persistence * z);
      term = weighted * z;
    }
    moving += term - terms[slot];
    neweyWest += moving * moving;
    terms[slot] = term;
    if (++slot === terms.length) slot = 0;
  }
  return {
    squares: squares / weight,
    fourths: fourths / weight,
    autocovariance: autocovariance / weight,
    neweyWest: neweyWest / terms.length / weight ** 2,
  };
}
