import { type Failure, failure } from '@driftline/core';
import { changesOf, moveNodes } from '../../features/move-lattice.ts';
import { type Context, feature } from '../../section.ts';
import { chosenCandidate, noiseCandidates, quoteNoise } from '../../features/quote-noise.ts';
import { regressionOf } from '../../features/move-line.ts';
import { rounding } from '../../features/rounding.ts';
import { moveSize } from '../../features/squared-moves.ts';

/** How the expected move depends on the level, net of quote noise but not yet corrected for bias. */
export interface Slope {
  /** Over `steps` steps the level keeps 1 + steps · slope of its distance from α. */
  steps: number;
  slope: number;
  slopeError: number;
  /** The variance of one step's shock, and of the level. */
  stepVariance: number;
  levelVariance: number;
}

const FEWEST_MOVES = 10;
/** In fewer intraday moves, even heavy quote noise can escape its test; a weaker sign of it then withholds β. */
const NOISE_MAY_HIDE = { moves: 150, reversal: 1.3 };
/** An exact fit has no error; this share of the slope and of a move stands in, so that t is defined. */
const LEAST_ERROR = 1e-9;

const REASONS = {
  'constant-rate': 'The rate is constant from each step to the next, so it has no drift to measure.',
  'few-moves': `Drift needs at least ${FEWEST_MOVES} moves that are not zero.`,
  'one-level': 'Every move starts from the same level, so the effect of the level cannot be measured.',
  'steady-trend': 'The rate changes by the same amount at every step, whatever its level.',
  'negative-autocorrelation':
    'Levels one step apart have no positive autocorrelation, which no speed of reversion can produce.',
  'maybe-noise': 'There are too few moves to tell reversion from quote noise.',
  'only-noise': 'The rate cannot be told from quote noise or rounding around a fixed level.',
};

export type NoSlope = Failure<keyof typeof REASONS>;

/** The window's `Slope`, or why it cannot show one. */
export const netSlope = feature(
  { needs: () => [moveSize, moveNodes, quoteNoise, rounding] },
  (context): Slope | NoSlope => {
    const slope = slopeOrReason(context);
    return typeof slope === 'string' ? failure(slope, REASONS[slope]) : slope;
  },
);

function slopeOrReason(context: Context): Slope | keyof typeof REASONS {
  const regression = context.shared(regressionOf);
  const size = context.shared(moveSize);
  if (!regression || !size) return 'few-moves';
  const { fit, effectiveCount: count } = regression;
  if (size.meanSquare === 0) return 'constant-rate';
  if (!fit) return count < FEWEST_MOVES ? 'few-moves' : 'one-level';
  const noisy = context.shared(quoteNoise) !== null;
  if (fit.slope <= -1 && count > 2 && !noisy) return 'negative-autocorrelation';
  const changes = (changesOf(context.shared(moveNodes)) * count) / size.weight;
  if (changes < FEWEST_MOVES - 1e-6 || fit.slopeError === null) return 'few-moves';
  if (fit.slope === 0 && fit.residualVariance === 0) return 'steady-trend';
  const suspect = context.shared(noiseCandidates).some(({ reversal }) => reversal > NOISE_MAY_HIDE.reversal);
  if (suspect && !noisy && count < NOISE_MAY_HIDE.moves) return 'maybe-noise';

  const plain = {
    steps: 1,
    slope: fit.slope,
    slopeError: Math.max(fit.slopeError, LEAST_ERROR * Math.abs(fit.slope), Number.EPSILON),
    stepVariance: Math.max(fit.residualVariance, LEAST_ERROR ** 2 * size.meanSquare),
    levelVariance: regression.levelVariance,
  };
  if (noisy) return instrumented(context, plain, size.meanSquare) ?? 'only-noise';
  const rounded = context.shared(rounding);
  if (!rounded) return plain;
  const { stepVariance, variance, error } = rounded;
  const levelVariance = plain.levelVariance - Math.min(variance, plain.levelVariance / 2);
  if (stepVariance === 0) return 'only-noise';
  return lessNoise(plain, size.meanSquare, { steps: 1, stepVariance, levelVariance, error });
}

/**
 * A quote that is too high by chance is followed by a fall, which least squares takes for reversion. The level k
 * steps earlier does not share that noise, so it serves as an instrument. Its covariances with the level and with
 * the move follow from the mean squared moves over k and 2k steps, so they need no sums of their own.
 */
function instrumented(context: Context, plain: Slope, meanSquare: number): Slope | null {
  const noise = context.shared(quoteNoise);
  const chosen = context.shared(chosenCandidate);
  if (!noise?.lastingVariance || !chosen || noise.stepVariance === 0) return null;
  const { steps, stepVariance, lastingVariance } = noise;
  const error = chosen.error(stepVariance);
  return lessNoise(plain, meanSquare, { steps, stepVariance, levelVariance: lastingVariance, error });
}

/** The true rate's variances, and the standard error of `stepVariance`. */
type Signal = Omit<Slope, 'slope' | 'slopeError'> & { error: number };

/** Noise lowers the covariance of level and move by half of what it adds to the mean squared move. */
function lessNoise(plain: Slope, meanSquare: number, { error, ...signal }: Signal): Slope {
  const { stepVariance, levelVariance } = signal;
  const covariance = plain.slope * plain.levelVariance + (meanSquare - stepVariance) / 2;
  // Noise cancels from one move to the next, so only the true shocks add up in the error.
  const fromShocks = plain.slopeError * plain.levelVariance * Math.sqrt(stepVariance / plain.stepVariance);
  return {
    ...signal,
    slope: covariance / levelVariance,
    slopeError: Math.hypot(fromShocks, error / 2) / levelVariance,
  };
}
