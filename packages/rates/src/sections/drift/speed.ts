import { Z95 } from '@driftline/core';
import type { Figure } from '@driftline/schema';
import type { Slope } from './lagged-slope.ts';
import { invertReversion } from './unit-root.ts';

/** A slope with the bias of least squares taken out. */
export interface Speed {
  line: Slope;
  /** The median-unbiased c, about β times the years observed, with its 95% interval. */
  reversion: Record<'value' | 'low' | 'high', number>;
  /** The same per year. Null if the rate reverts wholly within a step. */
  beta: Figure | null;
}

export function speedOf(line: Slope, stepsPerYear: number): Speed {
  const { count, first, last, mean } = line;
  const movement = line.stepVariance + line.gapVariance;
  const range = Math.sqrt(count * movement);
  const reversion = invertReversion({
    count,
    reversion: -count * line.slope,
    error: count * line.slopeError,
    plainError: Math.sqrt((count * line.stepVariance) / line.levelVariance),
    toLast: (last - first) / range,
    toMean: (mean - first) / range,
    forgotten: Math.max(1 - (count / line.reach) ** 2, 0),
    observedShare: line.stepVariance / movement,
  });
  return perYear(line, reversion, stepsPerYear);
}

/**
 * The speed of a line whose α is given. The net move towards α then measures c too. That and the slope's own c are
 * averaged, by the shares of E(r − α)² that the mean's distance from α and the level's variance make up.
 */
export function speedTowards({ line, reversion }: Speed, stepsPerYear: number, alpha: number): Speed {
  const distance = alpha - line.mean;
  const square = line.levelVariance + distance ** 2;
  const share = line.levelVariance / square;
  const value = share * reversion.value + (line.count * line.meanMove * distance) / square;
  const fromMoves = (Z95 * Math.sqrt(line.count * line.stepVariance) * distance) / square;
  const reach = (end: number): number => Math.hypot(share * (end - reversion.value), fromMoves);
  const held = Math.max(value, 0);
  const low = reversion.low > 0 ? Math.max(value - reach(reversion.low), 0) : 0;
  return perYear(line, { value: held, low, high: held + reach(reversion.high) }, stepsPerYear);
}

function perYear(line: Slope, reversion: Speed['reversion'], stepsPerYear: number): Speed {
  const { count, steps } = line;
  const [value, low, high] = [reversion.value, reversion.low, reversion.high].map((c) => {
    const lost = (c * steps) / count;
    return lost < 1 ? (-Math.log1p(-lost) * stepsPerYear) / steps : null;
  });
  return { line, reversion, beta: value === null ? null : { value, low, high } };
}

/** The `Speed` of a line whose β is given. */
export function heldSpeed(line: Slope, stepsPerYear: number, beta: number): Speed {
  const c = (-Math.expm1((-beta * line.steps) / stepsPerYear) * line.count) / line.steps;
  return { line, reversion: { value: c, low: c, high: c }, beta: { value: beta, low: beta, high: beta } };
}

/** Given c, α is the mean level plus the net move over c. It is unbounded if c may be zero. */
export function longRunLevel({ line, reversion }: Speed): Figure {
  const given = (c: number): number => line.mean + (line.count * line.meanMove) / c;
  const value = given(reversion.value);
  if (reversion.low === 0) return { value, low: null, high: null };
  // Two errors add up: that of c, and that of the net move, which weighs more if c is on the slow side.
  const fromReversion = [given(reversion.low) - value, given(reversion.high) - value];
  const fromMoves = Z95 * Math.sqrt((line.count * line.stepVariance) / (reversion.low * reversion.value));
  return {
    value,
    low: value - Math.hypot(fromMoves, Math.min(...fromReversion)),
    high: value + Math.hypot(fromMoves, Math.max(...fromReversion)),
  };
}

/** ln 2 / β. Null when β is 0. */
export function halfLifeOf({ value, low, high }: Figure): Figure | null {
  if (value === 0) return null;
  return {
    value: Math.LN2 / value,
    low: high === null ? 0 : Math.LN2 / high,
    high: low ? Math.LN2 / low : null,
  };
}
