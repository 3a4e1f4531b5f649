import { Z95 } from '@driftline/core';
import type { Estimate, Figure } from '@driftline/schema';
import { moveLattice } from '../move-lattice.ts';
import type { Context, Section } from '../section.ts';
import type { Ar1Fit, Ar1Reading } from './ar1.ts';
import { gapMoves } from './gaps.ts';
import { horizonsOf } from './horizons.ts';
import { regressionOf } from './regression.ts';
import { type Pull, pullOf } from './pull.ts';
import { sizeStatistics } from './squared-moves.ts';
import { invertReversion, type ReversionEvidence } from './unit-root.ts';

type Drift = Estimate['drift'];
type Reversion = ReturnType<typeof invertReversion>;

/** `drift`: the fit of dr = β(α − r)dt, with β corrected for the bias of least squares. */
export const driftSection: Section = {
  statistics: (setup) => [...sizeStatistics, gapMoves, moveLattice, ...horizonsOf(setup)],
  read(context) {
    const regression = context.shared(regressionOf);
    const ols = regression?.fit ? plainFit(regression.fit, context.stepsPerYear) : null;
    const pull = pullOf(context);
    if (!regression || !pull) {
      return { drift: { alpha: null, beta: null, halfLife: null, meanReverting: false, ols } };
    }
    return { drift: { ...correctedFit(context, regression, pull), ols } };
  },
};

function plainFit({ slope, alpha }: Ar1Fit, stepsPerYear: number): Drift['ols'] {
  return alpha !== null && slope > -1 ? { alpha, beta: -Math.log1p(slope) * stepsPerYear } : null;
}

function correctedFit(context: Context, regression: Ar1Reading, pull: Pull): Omit<Drift, 'ols'> {
  const count = regression.effectiveCount;
  const reversion = invertReversion(evidenceOf(context, regression, pull));
  // Null when the level keeps nothing of itself from one look to the next.
  const betaOf = (c: number): number | null => {
    const lost = (c * pull.steps) / count;
    return lost < 1 ? (-Math.log1p(-lost) * context.stepsPerYear) / pull.steps : null;
  };
  const [value, low, high] = [reversion.value, reversion.low, reversion.high].map(betaOf);
  const meanReverting = reversion.low > 0;
  const beta = value === null ? null : { value, low, high };
  const alpha = alphaOf(context, regression, pull, reversion);
  if (!beta)
    context.note('fast-reversion', 'drift.beta', 'The rate reverts too fast to measure at this step.');
  else if (!meanReverting) noteShortSpan(context, beta, count / context.stepsPerYear);
  return { alpha, beta, halfLife: beta && halfLifeOf(beta), meanReverting };
}

function evidenceOf(context: Context, regression: Ar1Reading, pull: Pull): ReversionEvidence {
  const { weight, effectiveCount: count, firstLevel, meanLevel } = regression;
  const gaps = context.sums(gapMoves).totals;
  const movement = pull.stepVariance + gaps.squares / weight;
  const reach = Math.sqrt(count * movement);
  const { rate } = context.recent;
  const remembered = Math.min(count / (context.observations - 1), 1);
  return {
    count,
    reversion: -count * pull.slope,
    error: count * pull.slopeError,
    plainError: Math.sqrt((count * pull.stepVariance) / pull.levelVariance),
    toLast: (rate[rate.length - 1] - firstLevel) / reach,
    toMean: (meanLevel - firstLevel) / reach,
    forgotten: context.halfLife === undefined ? 0 : 1 - remembered ** 2,
    observedShare: pull.stepVariance / movement,
  };
}

/** Given c, α is the mean level plus the net move over c. It is unbounded if c may be zero. */
function alphaOf(context: Context, regression: Ar1Reading, pull: Pull, reversion: Reversion): Figure | null {
  if (reversion.value === 0) return null;
  const { effectiveCount: count, meanLevel, meanMove } = regression;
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
  const fromMoves = Z95 * Math.sqrt((count * pull.stepVariance) / (reversion.low * reversion.value));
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
  const [amount, unit] =
    years >= 1 ? [years, 'year'] : years >= 1 / 365 ? [years * 365, 'day'] : [years * 365 * 24, 'hour'];
  const rounded = Number(amount.toPrecision(2));
  return `${rounded} ${unit}${rounded === 1 ? '' : 's'}`;
}
