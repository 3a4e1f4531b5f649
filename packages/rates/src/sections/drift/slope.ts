import { type Failure, failure } from '@driftline/core';
import { gapMoves } from '../../features/gaps.ts';
import { changesOf, moveNodes } from '../../features/move-lattice.ts';
import { type Context, feature } from '../../section.ts';
import { noiseCandidates, quoteNoise } from '../../features/quote-noise.ts';
import { regressionOf } from '../../features/move-line.ts';
import { moveSize } from '../../features/squared-moves.ts';
import { slopesByLag, levelSlope, movesAreUndone, type NetSlope } from './lag-choice.ts';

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
  'only-noise': 'The rate cannot be told from spikes, quote noise or rounding around a fixed level.',
};

export type NoSlope = Failure<keyof typeof REASONS>;

/** The window's `NetSlope`, or why it cannot show one. */
export const netSlope = feature(
  {
    needs: () => [moveSize, moveNodes, movesAreUndone, slopesByLag],
    statistics: () => [gapMoves],
  },
  (context): NetSlope | NoSlope => {
    const slope = slopeOrReason(context);
    return typeof slope === 'string' ? failure(slope, REASONS[slope]) : slope;
  },
);

function slopeOrReason(context: Context): NetSlope | keyof typeof REASONS {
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

  const { rate } = context.recent;
  const plain = {
    count,
    reach: context.halfLife === undefined ? count : context.observations - 1,
    steps: 1,
    slope: fit.slope,
    slopeError: Math.max(fit.slopeError, LEAST_ERROR * Math.abs(fit.slope), Number.EPSILON),
    stepVariance: Math.max(fit.residualVariance, LEAST_ERROR ** 2 * size.meanSquare),
    levelVariance: regression.levelVariance,
    first: regression.firstLevel,
    last: rate[rate.length - 1],
    mean: regression.meanLevel,
    meanMove: regression.meanMove,
    gapVariance: context.sums(gapMoves).totals.squares / regression.weight,
  };
  return levelSlope(context, plain) ?? 'only-noise';
}
