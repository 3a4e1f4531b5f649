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

/** α and β, corrected for a short span as `drift`'s are. `share` is that of the steps that start above the floor. */
export function shadowDrift(
  context: Context,
  fit: FloorFit,
  { share, censored }: { share: number; censored: boolean },
): Record<'alpha' | 'beta', Figure | null> {
  const { stepsPerYear } = context;
  let speed = speedOf(tobitSlope(context, fit, share), stepsPerYear);
  const seen = context.shared(reversionOf);
  if (isFailure(seen) || seen.levelUnseen) {
    if ((speed.beta?.low ?? Infinity) > SPIKE_SPEED) {
      context.note('no-fit', 'floor.beta', 'All that moves above the floor soon fades, as spikes do.');
      return { alpha: null, beta: null };
    }
  } else if (!censored) speed = seen;
  else if (seen.line.steps > 1) speed = slowerOf(speed, speedOf(aboveFloor(seen.line, share), stepsPerYear));

  if (!speed.beta)
    context.note('no-fit', 'floor.beta', 'The shadow rate reverts too fast to measure at this step.');
  else if (speed.reversion.low === 0)
    context.note('short-span', 'floor.alpha', 'The shadow rate cannot be told from one that never reverts.');
  return { alpha: alphaOf(context, speed), beta: speed.beta };
}

/**
 * Spikes pass for reversion in the Tobit fit, and the floor does in a lagged one. The Tobit fit is the more precise, and
 * stands unless the other is surely slower. A speed is ruled out as too slow only if both rule it out.
 */
function slowerOf(tobit: Speed, lagged: Speed): Speed {
  const isSlower = (tobit.beta?.value ?? Infinity) > (lagged.beta?.high ?? Number.MAX_VALUE);
  const [{ line, reversion, beta }, other] = isSlower ? [lagged, tobit] : [tobit, lagged];
  return {
    line,
    reversion: { ...reversion, low: Math.min(reversion.low, other.reversion.low) },
    beta: beta && { ...beta, low: Math.min(beta.low ?? 0, other.beta?.low ?? Infinity) },
  };
}

/** A slope of the rate as it is seen, with the steps on the floor as a gap: they are no evidence of reversion. */
function aboveFloor(line: Slope, share: number): Slope {
  const stepVariance = line.stepVariance / share;
  return {
    ...line,
    count: line.count * share,
    reach: line.reach * share,
    slopeError: line.slopeError / Math.sqrt(share),
    stepVariance,
    meanMove: line.meanMove / share,
    gapVariance: stepVariance * (1 / share - 1),
  };
}

/** The steps on the floor are a gap, in which the shadow rate moves unseen. */
function tobitSlope(context: Context, fit: FloorFit, share: number): Slope {
  const { count, centre, intercept, slope, sigma, levelVariance } = fit;
  // Where there is a fit, there are moves.
  const { firstLevel, effectiveCount } = context.shared(regressionOf) as Ar1Reading;
  // `speedOf` measures the path against all its movement, gaps included, and only the fitted moves make this one.
  const stretch = 1 / Math.sqrt(share);
  const first = centre + stretch * (firstLevel - centre);
  return {
    count,
    reach: ((context.observations - 1) * count) / effectiveCount,
    steps: 1,
    slope,
    slopeError: errorAlong(fit, 0, 1, 0),
    stepVariance: sigma ** 2,
    levelVariance,
    first,
    last: first + stretch * count * intercept,
    mean: centre,
    meanMove: intercept,
    gapVariance: sigma ** 2 * (1 / share - 1),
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
