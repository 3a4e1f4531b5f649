import { DAY, isFailure, Z95 } from '@driftline/core';
import type { Figure } from '@driftline/schema';
import type { Estimate } from '../../record/estimate.ts';
import type { ContextOf, Section } from '../../section.ts';
import { gapMoves } from '../../features/gaps.ts';
import { horizonsOf } from '../../features/horizons.ts';
import { type Candidate, chosenCandidate, noiseCandidates, quoteNoise } from '../../features/quote-noise.ts';
import { roundingShare } from '../../features/rounding.ts';
import { moveSize, type MoveSize, varianceInterval } from '../../features/squared-moves.ts';
import { vol as declaration } from './declaration.ts';
import { reversionOf } from '../drift/reversion.ts';

type Context = ContextOf<typeof declaration>;

/** The variance of one step, with its 95% interval. */
interface StepVariance {
  value: number;
  low: number;
  high: number;
}

/** The least share of the open steps that its span should hold, for a window to give `volWithClosures`. */
const LEAST_OPEN = 0.4;
/** The share of the variance from which rounding is worth a note. */
const NOTABLE_ROUNDING = 0.2;

/** `vol`, `volWithClosures` and `volByHorizon`. */
export const volSection: Section<typeof declaration> = {
  declaration,
  needs: () => [moveSize, quoteNoise, roundingShare, reversionOf],
  statistics: (setup) => [gapMoves, ...horizonsOf(setup)],
  read(context) {
    const size = context.shared(moveSize);
    if (!size) context.note('no-moves', 'vol', 'The window has no two observations one step apart.');
    const variance = size && (lessNoise(context) ?? plainVariance(context, size));
    const total = variance && context.intraday ? withClosures(variance, context) : null;
    noteRounding(context);
    return {
      vol: variance && annualised(variance, context),
      ...(context.intraday && { volWithClosures: total && annualised(total, context) }),
      volByHorizon: volByHorizon(context, size),
    };
  },
};

function plainVariance(context: Context, { meanSquare, relativeVariance }: MoveSize): StepVariance {
  const variance = varianceInterval(meanSquare, relativeVariance);
  // Intraday noise too faint to detect may still be there, so the low end allows for it.
  const robust = context.shared(noiseCandidates).at(0);
  return robust ? { ...variance, low: Math.min(variance.low, lowEnd(robust)) } : variance;
}

function lessNoise(context: Context): StepVariance | null {
  const noise = context.shared(quoteNoise);
  const chosen = context.shared(chosenCandidate);
  if (!noise || !chosen) return null;
  context.note(
    'quote-noise',
    'vol',
    `Moves that soon undo themselves (bid-ask bounce, rounding or brief spikes) make up ` +
      `${Math.round(100 * noise.share)}% of the variance of one-step moves. They are left out, by comparing moves ` +
      `over ${noise.steps} and ${2 * noise.steps} steps.`,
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
function keptOverHorizon(context: Context, steps: number, end: keyof StepVariance): number {
  const reversion = context.shared(reversionOf);
  const beta = isFailure(reversion) ? null : reversion.beta;
  const counted = Math.min(beta?.[end] ?? Infinity, 3 * (beta?.low ?? 0));
  const x = Math.min((counted * steps) / context.stepsPerYear, 1);
  return x > 0 ? (-Math.exp(-x) * Math.expm1(-x)) / x : 1;
}

/**
 * Adds to each open step its share of a typical move across a closure. The two parts' errors are independent.
 * The share comes from plain counts: weights would make a closure all of the window at an open, and none by the close.
 */
function withClosures(open: StepVariance, context: Context): StepVariance | null {
  const { weight, squaredWeight, squares, fourths, count, duration } = context.sums(gapMoves).totals;
  if (count === 0) return open;
  const openSteps = context.observations - 1 - count;
  const years = (openSteps * context.step + duration) / (365 * DAY);
  if (openSteps < LEAST_OPEN * years * context.stepsPerYear) {
    context.note(
      'mostly-gaps',
      'volWithClosures',
      'Too little of the window is open time to spread the moves across its gaps over. ' +
        'A longer window helps, or a longer --step if ticks are sparse.',
    );
    return null;
  }
  const meanSquare = squares / weight;
  if (!(meanSquare > 0 && squaredWeight > 0)) return open;
  const perStep = count / openSteps;
  const noise = 2 * (context.shared(quoteNoise)?.variance ?? 0);
  const value = open.value + perStep * Math.max(meanSquare - noise, 0);
  // A Gaussian move's square has a variance of 2/3 of its fourth moment; fatter tails have more.
  const scatter = Math.max(fourths / weight - meanSquare ** 2, ((2 / 3) * fourths) / weight);
  const reach = (Z95 * Math.sqrt(scatter) * Math.sqrt(squaredWeight)) / weight;
  const skew = 1 + reach / meanSquare;
  return {
    value,
    low: Math.max(value - Math.hypot(open.value - open.low, (perStep * reach) / Math.sqrt(skew)), open.low),
    high: value + Math.hypot(open.high - open.value, perStep * reach * skew),
  };
}

function noteRounding(context: Context): void {
  const share = context.shared(roundingShare);
  if (share > NOTABLE_ROUNDING)
    context.note(
      'rounding',
      'vol',
      `The rate moves by about a tick or not at all, and rounding may make up ${Math.round(100 * share)}% of the ` +
        'variance of its moves. Vol counts that in full; drift leaves it out.',
    );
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
