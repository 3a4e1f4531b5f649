import { spanMeasure } from '@driftline/present';
import { failure, isFailure } from '@driftline/core';
import type { Figure } from '@driftline/schema';
import type { Ar1Fit } from '../../features/ar1.ts';
import { regressionOf } from '../../features/move-line.ts';
import type { Estimate } from '../../record/estimate.ts';
import type { Context, Section } from '../../section.ts';
import { levelSection } from '../level/section.ts';
import { drift as declaration } from './declaration.ts';
import { reversionOf } from './reversion.ts';
import { halfLifeOf, longRunLevel, type Speed } from './speed.ts';
import { fastPart } from './fast-part.ts';

type Drift = Estimate['drift'];

const LEVEL_UNSEEN = failure(
  'only-spikes',
  'All that moved in this short window faded within weeks, as spikes do while policy holds a rate still. It says ' +
    'nothing of how the level reverts: use a longer one.',
);

/** `drift`: the fit of dr = β(α − r)dt, with β corrected for the bias of least squares. */
export const driftSection: Section<typeof declaration> = {
  declaration,
  needs: () => [reversionOf, fastPart, levelSection],
  read(context) {
    const fit = context.shared(regressionOf)?.fit;
    const ols = fit ? plainFit(fit, context.stepsPerYear) : null;
    const speed = context.shared(reversionOf);
    const fast = context.shared(fastPart);
    if (isFailure(speed) || speed.levelUnseen) {
      const { reason, message } = isFailure(speed) ? speed : LEVEL_UNSEEN;
      context.note(reason, 'drift', message);
      return { drift: { alpha: null, beta: null, halfLife: null, meanReverting: false, fast, ols } };
    }
    const { beta, line, reversion } = speed;
    const meanReverting = reversion.low > 0;
    if (!beta)
      context.note('fast-reversion', 'drift.beta', 'The rate reverts too fast to measure at this step.');
    else if (!meanReverting) noteShortSpan(context, beta, line.count / context.stepsPerYear);
    const alpha = alphaOf(context, speed);
    return { drift: { alpha, beta, halfLife: beta && halfLifeOf(beta), meanReverting, fast, ols } };
  },
};

function plainFit({ slope, alpha }: Ar1Fit, stepsPerYear: number): Drift['ols'] {
  return alpha !== null && slope > -1 ? { alpha, beta: -Math.log1p(slope) * stepsPerYear } : null;
}

/** As c nears zero α runs off to infinity, and its value means nothing. */
export function alphaOf(context: Context, speed: Speed): Figure | null {
  if (speed.reversion.value === 0) return null;
  const alpha = longRunLevel(speed);
  const { min, max } = context.estimate.level ?? { min: alpha.value, max: alpha.value };
  const farOutside = alpha.value < min - (max - min) || alpha.value > max + (max - min);
  return alpha.low === null && farOutside ? null : alpha;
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
