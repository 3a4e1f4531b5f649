import { Z95 } from '@driftline/core';
import type { Estimate, Figure } from '@driftline/schema';
import type { Context, Section } from '../section.ts';
import { gapMoves } from './gaps.ts';
import { horizonsOf } from './horizons.ts';
import { type Candidate, chosenCandidate, noiseCandidates, quoteNoise } from './quote-noise.ts';
import { moveSize, type MoveSize, sizeStatistics } from './squared-moves.ts';

/** The variance of one step, with its 95% interval. */
interface StepVariance {
  value: number;
  low: number;
  high: number;
}

/** `vol`, `volWithClosures` and `volByHorizon`. */
export const volSection: Section = {
  statistics: (setup) => [...sizeStatistics, gapMoves, ...horizonsOf(setup)],
  read(context) {
    const size = context.shared(moveSize);
    if (!size) context.note('no-moves', 'vol', 'The window has no two observations one step apart.');
    const variance = size && (lessNoise(context) ?? plainVariance(context, size));
    return {
      vol: variance && annualised(variance, context),
      ...(context.intraday && {
        volWithClosures: variance && annualised(withClosures(variance, context, size), context),
      }),
      volByHorizon: volByHorizon(context, size),
    };
  },
};

/** The mean squared move. Its error is skewed, but that of 1/vol is close to normal even under fat tails. */
function plainVariance(context: Context, { meanSquare, relativeVariance }: MoveSize): StepVariance {
  const reach = (Z95 * Math.sqrt(relativeVariance)) / 2;
  // 1/(1 − reach) to second order: past that, the normal approximation that it rests on has failed.
  const high = meanSquare * (1 + reach + reach ** 2) ** 2;
  let low = meanSquare / (1 + reach) ** 2;
  // Intraday noise too faint to detect may still be there, so the low end allows for it.
  const robust = context.shared(noiseCandidates).at(0);
  if (robust) low = Math.min(low, lowEnd(robust));
  return { value: meanSquare, low, high };
}

function lessNoise(context: Context): StepVariance | null {
  const noise = context.shared(quoteNoise);
  const chosen = context.shared(chosenCandidate);
  if (!noise || !chosen) return null;
  context.note(
    'quote-noise',
    'vol',
    `Quote noise, such as bid-ask bounce or rounding, makes up ${Math.round(100 * noise.share)}% of the ` +
      `variance of one-step moves. It is left out, by comparing moves over ${noise.steps} and ` +
      `${2 * noise.steps} steps.`,
  );
  const value = noise.stepVariance;
  const kept = (end: keyof StepVariance): number => keptOverHorizon(context, noise.steps, end);
  // The error grows with the true variance, so each end uses the error that would hold near it.
  const high = value + Z95 * chosen.error(value + Z95 * chosen.error(value));
  return {
    value: value / kept('value'),
    low: noise.lastingVariance === null ? 0 : lowEnd(chosen) / kept('low'),
    high: high / kept('high'),
  };
}

/** The true variance from which the estimate would lie 1.96 errors away, taking the error as linear in between. */
function lowEnd({ stepVariance, error }: Candidate): number {
  const least = error(0);
  if (stepVariance <= Z95 * least) return 0;
  const growth = Math.max(error(stepVariance) - least, 0) / stepVariance;
  return (stepVariance - Z95 * least) / (1 + Z95 * growth);
}

/**
 * Reversion also undoes moves: from k to 2k steps it keeps the share e⁻ˣ(1 − e⁻ˣ)/x of their variance, with x = βkΔ.
 * Reversion that may be chance must not raise the vol, so β counts up to three times the low end of its interval.
 */
function keptOverHorizon(
  { estimate, stepsPerYear }: Context,
  steps: number,
  end: keyof StepVariance,
): number {
  const beta = estimate.drift?.beta;
  const counted = Math.min(beta?.[end] ?? Infinity, 3 * (beta?.low ?? 0));
  const x = Math.min((counted * steps) / stepsPerYear, 1);
  return x > 0 ? (-Math.exp(-x) * Math.expm1(-x)) / x : 1;
}

/** Spreads the moves across closures over the open steps. The two parts' errors are independent. */
function withClosures(open: StepVariance, context: Context, size: MoveSize): StepVariance {
  const { weight, squares, fourths } = context.sums(gapMoves).totals;
  if (!(squares > 0)) return open;
  const noise = 2 * (context.shared(quoteNoise)?.variance ?? 0) * weight;
  const value = open.value + Math.max(squares - noise, 0) / size.weight;
  // A Gaussian move's square has a variance of 2/3 of its fourth moment; fatter tails have more.
  const scatter = Math.max(fourths - squares ** 2 / weight, (2 / 3) * fourths);
  const error = Math.sqrt(scatter / (size.weight * size.count));
  const skew = 1 + (Z95 * error * size.weight) / squares;
  return {
    value,
    low: Math.max(value - Math.hypot(open.value - open.low, (Z95 * error) / Math.sqrt(skew)), open.low),
    high: value + Math.hypot(open.high - open.value, Z95 * error * skew),
  };
}

function annualised({ value, low, high }: StepVariance, { stepsPerYear }: Context): Figure {
  const vol = (variance: number): number => Math.sqrt(variance * stepsPerYear);
  return { value: vol(value), low: vol(low), high: vol(high) };
}

function volByHorizon(context: Context, size: MoveSize | null): Estimate['volByHorizon'] {
  const entry = (steps: number, meanSquare: number | null): Estimate['volByHorizon'][number] => ({
    steps,
    vol: meanSquare === null ? null : Math.sqrt((meanSquare * context.stepsPerYear) / steps),
  });
  const longer = horizonsOf(context).map((horizon) => {
    const { weight, squares } = context.sums(horizon).totals;
    return entry(horizon.steps, weight > 0 ? squares / weight : null);
  });
  return [entry(1, size?.meanSquare ?? null), ...longer];
}
