import { horizonsOf } from '../../features/horizons.ts';
import { regressionOf } from '../../features/move-line.ts';
import { quoteNoise } from '../../features/quote-noise.ts';
import { roundingShare } from '../../features/rounding.ts';
import { moveSize, type MoveSize } from '../../features/squared-moves.ts';
import { type Context, feature } from '../../section.ts';
import { oneStepBlocks } from '../curve/moves.ts';
import { type LaggedSlope, laggedSlopes, MOVES_PER_LAG, type Slope } from './lagged-slope.ts';
import { blockLevels, latestLevels, type LevelSeries, semivarianceOf } from './level-series.ts';
import { SPIKY } from './unit-root.ts';

/**
 * Standard errors by which moves must be undone within a few steps, and by which a longer lag must show more to last
 * than the plain slope or a lagged one does. A true AR(1) then keeps its plain slope on 98 paths in 100.
 */
const [REVERSES, OUTLASTS_PLAIN, OUTLASTS_LAGGED] = [3, 2.5, 2];
/** A needless lag costs only precision. To claim a fast part, the plain slope must be off by more. */
const SURELY_OUTLASTS = 4;

/** A level whose blocks are less correlated than this has had dozens of half-lives in the latest observations. */
const OUTLASTS_BLOCK = 0.6;

/** The level's slope. */
export interface NetSlope extends Slope {
  /** The one-step slope, if this is not it. */
  plain?: Slope;
  /** Where there is a fast part, the lag that tells the level's own shocks from it best. */
  apart?: LaggedSlope & { semivariance: number };
}

/**
 * Spikes, quote noise and rounding are undone soon after they come, and least squares takes that for reversion. This is
 * the `plain` slope if it is free of them, or else the most precise at a lag long enough to be. Null if nothing lasts.
 *
 * By Lepski's rule, a lag will do if no longer one shows more of the level to last. A bias too small to show there
 * can still rival the error, so the choice starts one further.
 */
export function levelSlope(context: Context, plain: Slope): NetSlope | null {
  const isBiased = context.shared(movesAreUndone);
  // A slope that cannot be told from zero cannot be told from a slower one either. But a few huge spikes make
  // White's error as large as the slope that they cause.
  const error = Math.min(
    plain.slopeError,
    SPIKY * Math.sqrt(plain.stepVariance / plain.levelVariance / plain.count),
  );
  if (!isBiased && -plain.slope < OUTLASTS_PLAIN * error) return plain;
  const { series, lagged } = context.shared(slopesByLag);
  if (!isBiased && agreesWith(lagged, plain, OUTLASTS_PLAIN)) return plain;
  const shortest = lagged.findIndex((slope, at) => agreesWith(lagged.slice(at + 1), slope, OUTLASTS_LAGGED));
  const free = lagged.slice(Math.min(shortest + 1, lagged.length - 1));
  if (free.length === 0) return null;
  const leastBy = (error: 'slopeError' | 'stepVarianceError'): LaggedSlope =>
    free.reduce((best, slope) => (slope[error] < best[error] ? slope : best));
  const isSure = isBiased || !agreesWith(lagged, plain, SURELY_OUTLASTS);
  if (!isSure) return { plain, ...leastBy('slopeError') };
  const apart = leastBy('stepVarianceError');
  const semivariance = semivarianceOf(series, apart.steps);
  return { plain, apart: { semivariance, ...apart }, ...leastBy('slopeError') };
}

/** The slopes at each lag: over the whole window, unless its blocks are too coarse to show the level. */
export const slopesByLag = feature(
  { statistics: () => [oneStepBlocks] },
  (context): { series: LevelSeries; lagged: LaggedSlope[] } => {
    const blocks = blockLevels(context);
    const coarse = blocks ? laggedSlopes(blocks) : [];
    if (blocks && coarse[0]?.correlation > OUTLASTS_BLOCK) return { series: blocks, lagged: coarse };
    const series = latestLevels(context);
    return { series, lagged: laggedSlopes(series) };
  },
);

function agreesWith(longer: Slope[], line: Slope, errors: number): boolean {
  return longer.every(({ steps, slope, slopeError }) => {
    const persistence = Math.max(1 + line.steps * line.slope, 0) ** (steps / line.steps);
    return slope - (persistence - 1) / steps < errors * slopeError;
  });
}

/** Whether quote noise, rounding or spikes show in the moves themselves. */
export const movesAreUndone = feature(
  { needs: () => [quoteNoise, roundingShare, moveSize], statistics: horizonsOf },
  (context): boolean => {
    if (context.shared(quoteNoise) || context.shared(roundingShare) > 0) return true;
    const [size, fit] = [context.shared(moveSize), context.shared(regressionOf)?.fit];
    return Boolean(size && fit && movesReverse(context, size, fit.slope));
  },
);

/** Lo and MacKinlay's variance-ratio test, of whether moves are undone by more than reversion at `slope` explains. */
function movesReverse(context: Context, { weight, count, meanSquare }: MoveSize, slope: number): boolean {
  return horizonsOf(context).some((horizon) => {
    if (horizon.steps * MOVES_PER_LAG > count) return false;
    const { products, squaredProducts } = context.sums(horizon).totals;
    let [expected, tapers] = [0, 0];
    for (
      let taper = horizon.steps - 1, correlation = slope / 2;
      taper > 0;
      taper--, correlation *= 1 + slope
    ) {
      expected += taper * correlation;
      tapers += taper * taper;
    }
    const scale = weight * meanSquare;
    // One huge spike makes the robust error as large as its own effect, so that is held to twice the plain error.
    const error = Math.sqrt(Math.min((squaredProducts * weight) / scale ** 2, 4 * tapers) / count);
    return expected - products / scale > REVERSES * error;
  });
}
