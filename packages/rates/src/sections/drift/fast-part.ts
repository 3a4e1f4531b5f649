import { isFailure, Z95 } from '@driftline/core';
import { gapMoves } from '../../features/gaps.ts';
import { moveSize, type MoveSize } from '../../features/squared-moves.ts';
import { decayedTime } from '../../models/decayed-time.ts';
import type { Estimate } from '../../record/estimate.ts';
import { feature } from '../../section.ts';
import { reversionOf } from './reversion.ts';
import { halfLifeOf } from './speed.ts';

export type FastPart = NonNullable<Estimate['drift']['fast']>;

/** A fast part that may be less than this share of the squared moves adds under 5% to a vol, and is not reported. */
const HARMLESS_SHARE = 0.1;
/** Past this share, one factor with the realised vol would spread the level over 40% too widely. */
export const MOST_SPIKES = 0.5;

/** What fades much sooner than the level reverts, taken as an AR(1) on top of the level. Null if none shows. */
export const fastPart = feature({ needs: () => [reversionOf] }, (context): FastPart | null => {
  const reversion = context.shared(reversionOf);
  if (isFailure(reversion)) return null;
  const { line, beta, levelUnseen } = reversion;
  if (levelUnseen && beta)
    return { share: { value: 1, low: null, high: 1 }, halfLife: halfLifeOf(beta), levelVol: null };
  if (!line.apart) return null;

  const { steps, slope, count, stepVariance, stepVarianceError, semivariance } = line.apart;
  const { meanSquare, weight, relativeVariance } = context.shared(moveSize) as MoveSize;
  const own = meanSquare + context.sums(gapMoves).totals.squares / weight;
  // The variance of the level's own step, and the ends of its interval. The error grows with the true variance.
  const reach = Z95 * stepVarianceError;
  const lasting = [
    stepVariance,
    stepVariance - reach,
    stepVariance + reach * (1 + Math.min(reach / stepVariance, 1)),
  ].map((variance) => Math.min(Math.max(variance, 0), own));
  const share = figureOf(lasting.map((variance) => 1 - variance / own));
  if (!(share.low > HARMLESS_SHARE)) return null;

  // A part of variance v that loses 1 − φ of itself in a step adds 2v(1 − φ) to a step's square, and 2v to a long move's.
  const [lost, ...others] = lasting.map((variance) => {
    const added =
      2 * semivariance - variance * decayedTime(Math.max(-Math.log1p(steps * slope) / steps, 0), steps);
    return added > own - variance ? (own - variance) / added : 1;
  });
  // To the doubt about the level is added that of an AR(1)'s coefficient, under the moves' own tails.
  const sampling =
    (Z95 / share.value) * Math.sqrt(lost * (2 - lost) * Math.max(relativeVariance / 2, 1 / count));
  const ends = [Math.min(lost, ...others), Math.max(lost, ...others)].map(
    (end, side) => lost + (2 * side - 1) * Math.hypot(end - lost, sampling),
  );
  const halfLife = figureOf(
    [lost, ...ends].map((each) =>
      each > 0 ? -1 / Math.log2(1 - Math.min(each, 1)) / context.stepsPerYear : Infinity,
    ),
  );
  return {
    share,
    halfLife: { ...halfLife, high: halfLife.high < Infinity ? halfLife.high : null },
    levelVol: figureOf(lasting.map((variance) => Math.sqrt(variance * context.stepsPerYear))),
  };
});

function figureOf([value, ...ends]: number[]): Record<'value' | 'low' | 'high', number> {
  return { value, low: Math.min(...ends), high: Math.max(...ends) };
}
