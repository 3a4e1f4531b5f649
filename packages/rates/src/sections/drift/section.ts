import { spanMeasure } from '@driftline/present';
import { isFailure, Z95 } from '@driftline/core';
import type { Figure } from '@driftline/schema';
import type { Ar1Fit } from '../../features/ar1.ts';
import { regressionOf } from '../../features/move-line.ts';
import type { Estimate } from '../../record/estimate.ts';
import type { Context, Section } from '../../section.ts';
import { levelSection } from '../level/section.ts';
import { drift as declaration } from './declaration.ts';
import { type Reversion, reversionOf } from './reversion.ts';

type Drift = Estimate['drift'];

/** `drift`: the fit of dr = β(α − r)dt, with β corrected for the bias of least squares. */
export const driftSection: Section<typeof declaration> = {
  declaration,
  needs: () => [reversionOf, levelSection],
  read(context) {
    const fit = context.shared(regressionOf)?.fit;
    const ols = fit ? plainFit(fit, context.stepsPerYear) : null;
    const reversion = context.shared(reversionOf);
    if (isFailure(reversion)) {
      context.note(reversion.reason, 'drift', reversion.message);
      return { drift: { alpha: null, beta: null, halfLife: null, meanReverting: false, ols } };
    }
    const { beta, regression } = reversion;
    const meanReverting = reversion.low > 0;
    if (!beta)
      context.note('fast-reversion', 'drift.beta', 'The rate reverts too fast to measure at this step.');
    else if (!meanReverting) noteShortSpan(context, beta, regression.effectiveCount / context.stepsPerYear);
    const alpha = alphaOf(context, reversion);
    return { drift: { alpha, beta, halfLife: beta && halfLifeOf(beta), meanReverting, ols } };
  },
};

function plainFit({ slope, alpha }: Ar1Fit, stepsPerYear: number): Drift['ols'] {
  return alpha !== null && slope > -1 ? { alpha, beta: -Math.log1p(slope) * stepsPerYear } : null;
}

/** Given c, α is the mean level plus the net move over c. It is unbounded if c may be zero. */
function alphaOf(context: Context, reversion: Reversion): Figure | null {
  if (reversion.value === 0) return null;
  const { effectiveCount: count, meanLevel, meanMove } = reversion.regression;
  const given = (c: number): number => meanLevel + (count * meanMove) / c;
  const value = given(reversion.value);
  if (reversion.low === 0) {
    // As c nears zero α runs off to infinity, and its value means nothing.
    const { min, max } = context.estimate.level ?? { min: value, max: value };
    const farOutside = value < min - (max - min) || value > max + (max - min);
    return farOutside ? null : { value, low: null, high: null };
  }
  // Two errors add up: that of c, and that of the net move, which weighs more if c is on the slow side.
  const fromReversion = [given(reversion.low) - value, given(reversion.high) - value];
  const fromMoves = Z95 * Math.sqrt((count * reversion.stepVariance) / (reversion.low * reversion.value));
  return {
    value,
    low: value - Math.hypot(fromMoves, Math.min(...fromReversion)),
    high: value + Math.hypot(fromMoves, Math.max(...fromReversion)),
  };
}

function halfLifeOf({ value, low, high }: Figure): Figure | null {
  if (value === 0) return null;
  return {
    value: Math.LN2 / value,
    low: high === null ? 0 : Math.LN2 / high,
    high: low ? Math.LN2 / low : null,
  };
}

function noteShortSpan(context: Context, { high }: Figure, years: number): void {
  const ruledOut = high ? ` Half-lives under ${spanInWords(Math.LN2 / high)} are ruled out.` : '';
  context.note(
    'short-span',
    'drift',
    `The data, which span ${spanInWords(years)}, do not rule out a random walk, so alpha and the half-life are ` +
      `unbounded.${ruledOut}`,
  );
}

function spanInWords(years: number): string {
  const { factor, unit } = spanMeasure(Math.max(years, 1 / 8760)); // no finer than hours
  const rounded = Number((years * factor).toPrecision(2));
  return `${rounded} ${rounded === 1 ? unit.slice(0, -1) : unit}`;
}
