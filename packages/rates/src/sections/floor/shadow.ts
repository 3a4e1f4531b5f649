import { isFailure } from '@driftline/core';
import type { Figure } from '@driftline/schema';
import type { Ar1Reading } from '../../features/ar1.ts';
import { regressionOf } from '../../features/move-line.ts';
import { sizeOf, squareSums, varianceInterval } from '../../features/squared-moves.ts';
import type { Context } from '../../section.ts';
import { errorAlong } from '../../textbook/line.ts';
import type { Slope } from '../drift/lagged-slope.ts';
import { reversionOf, SPIKE_SPEED } from '../drift/reversion.ts';
import { alphaOf } from '../drift/section.ts';
import { type Speed, speedOf } from '../drift/speed.ts';
import { weightAbove } from './sums.ts';
import type { FloorFit } from './tobit.ts';

/**
 * α and β, corrected for a short span as `drift`'s are. `total` is the weight of all steps. Spikes pass for reversion in
 * this fit and the floor does in `drift`'s, so where there are both, the slower of the two is the nearer.
 */
export function shadowDrift(
  context: Context,
  fit: FloorFit,
  total: number,
): Record<'alpha' | 'beta', Figure | null> {
  const own = speedOf(slopeOf(context, fit, total), context.stepsPerYear);
  const plain = context.shared(reversionOf);
  const isLevelSeen = !isFailure(plain) && !plain.levelUnseen;
  if (!isLevelSeen && (own.beta?.low ?? Infinity) > SPIKE_SPEED) {
    context.note('no-fit', 'floor.beta', 'All that moves above the floor soon fades, as spikes do.');
    return { alpha: null, beta: null };
  }
  const speedIn = ({ beta }: Speed): number => beta?.value ?? Infinity;
  const isPlain = isLevelSeen && (!fit.censored || (plain.line.apart && speedIn(plain) <= speedIn(own)));
  const speed = isPlain ? plain : own;
  if (speed.reversion.low === 0)
    context.note('short-span', 'floor.alpha', 'The shadow rate cannot be told from one that never reverts.');
  return { alpha: alphaOf(context, speed), beta: speed.beta };
}

/** The steps from the floor are a gap, in which the shadow rate moves unseen. The level ends where the others take it. */
function slopeOf(context: Context, fit: FloorFit, total: number): Slope {
  const { count, centre, intercept, slope, sigma, levelVariance } = fit;
  // Where there is a fit, there are moves.
  const { firstLevel, effectiveCount } = context.shared(regressionOf) as Ar1Reading;
  return {
    count,
    reach: ((context.observations - 1) * count) / effectiveCount,
    steps: 1,
    slope,
    slopeError: errorAlong(fit, 0, 1, 0),
    stepVariance: sigma ** 2,
    levelVariance,
    first: firstLevel,
    last: firstLevel + count * intercept,
    mean: centre,
    meanMove: intercept,
    gapVariance: sigma ** 2 * Math.max(total / fit.weight - 1, 0),
  };
}

/** Its error is the sandwich's, or that of the squared moves above the floor if their clustering makes it larger. */
export function shadowVol(context: Context, fit: FloorFit, floor: number): Figure {
  const { slope, sigma, count } = fit;
  // Over one step the variance is σ²(1 − ρ²)/(2β), with ρ = 1 + slope; d ln σ/d slope is about −1/(1 + ρ).
  const perStep = sigma ** 2 * (slope === 0 ? 1 : (2 * Math.log1p(slope)) / (slope * (2 + slope)));
  const independent = (2 * errorAlong(fit, 0, -1 / (2 + slope), 1 / sigma)) ** 2;
  const { weight } = context.sums(weightAbove(floor)).totals;
  // These sums may have been added to a running group, and hold fewer moves than the fit.
  const held = weight / fit.weight;
  const size = held > 0 ? sizeOf(context, squareSums(floor), weight, held * count) : null;
  const relativeVariance = Math.max(independent, held * (size?.relativeVariance ?? 0));
  const { value, low, high } = varianceInterval(perStep * context.stepsPerYear, relativeVariance);
  return {
    value: Math.sqrt(value),
    low: Math.sqrt(low),
    high: Math.sqrt(high),
    se: Math.sqrt(value * relativeVariance) / 2,
  };
}
