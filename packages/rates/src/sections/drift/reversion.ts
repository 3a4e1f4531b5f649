import { isFailure } from '@driftline/core';
import type { Figure } from '@driftline/schema';
import type { Ar1Reading } from '../../features/ar1.ts';
import { gapMoves } from '../../features/gaps.ts';
import { regressionOf } from '../../features/move-line.ts';
import { type Context, feature } from '../../section.ts';
import { netSlope, type NoSlope, type Slope } from './slope.ts';
import { invertReversion, type ReversionEvidence } from './unit-root.ts';

/** The median-unbiased c, about β times the years observed, with its 95% interval. */
export interface Reversion extends ReturnType<typeof invertReversion> {
  /** The same as a speed, per year. Null if the rate reverts wholly within a step. */
  beta: Figure | null;
  regression: Ar1Reading;
  stepVariance: number;
}

export const reversionOf = feature(
  { needs: () => [netSlope], statistics: () => [gapMoves] },
  (context): Reversion | NoSlope => {
    const line = context.shared(netSlope);
    if (isFailure(line)) return line;
    // Where there is a slope, there are moves.
    const regression = context.shared(regressionOf) as Ar1Reading;
    const found = invertReversion(evidenceOf(context, regression, line));
    const [value, low, high] = [found.value, found.low, found.high].map((c) => {
      const lost = (c * line.steps) / regression.effectiveCount;
      return lost < 1 ? (-Math.log1p(-lost) * context.stepsPerYear) / line.steps : null;
    });
    return {
      ...found,
      beta: value === null ? null : { value, low, high },
      regression,
      stepVariance: line.stepVariance,
    };
  },
);

function evidenceOf(context: Context, regression: Ar1Reading, line: Slope): ReversionEvidence {
  const { weight, effectiveCount: count, firstLevel, meanLevel } = regression;
  const gaps = context.sums(gapMoves).totals;
  const movement = line.stepVariance + gaps.squares / weight;
  const reach = Math.sqrt(count * movement);
  const { rate } = context.recent;
  const remembered = Math.min(count / (context.observations - 1), 1);
  return {
    count,
    reversion: -count * line.slope,
    error: count * line.slopeError,
    plainError: Math.sqrt((count * line.stepVariance) / line.levelVariance),
    toLast: (rate[rate.length - 1] - firstLevel) / reach,
    toMean: (meanLevel - firstLevel) / reach,
    forgotten: context.halfLife === undefined ? 0 : 1 - remembered ** 2,
    observedShare: line.stepVariance / movement,
  };
}
