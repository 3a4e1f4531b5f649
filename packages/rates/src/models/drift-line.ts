import { failure, type Failure, isFailure, Z95 } from '@driftline/core';
import type { Figure } from '@driftline/schema';
import type { Block } from '../features/time-blocks.ts';
import { heldSpeed, longRunLevel, type Speed, speedOf, speedTowards } from '../sections/drift/speed.ts';
import type { ModelCode } from './model-code.ts';
import type { Params } from './model.ts';
import type { MoveSummary } from './move-summary.ts';

/** What the order of a window's moves shows, and their sums by level do not. Textbook fits need none of it. */
export interface SerialFigures {
  speed?: Speed | Failure<string>;
  /** Without them, errors do not allow for vol that clusters. */
  blocks?: Block[];
}

/** All that a fit reads of a window. */
export type ModelInput = MoveSummary & SerialFigures;

/** A half-life of 700 years: as good as no reversion, in a form that has an α and that pricing engines accept. */
const SLOWEST = 0.001;

/** The `SerialFigures` of moves that follow one another from the level `first`. */
export function serialFiguresOf(summary: MoveSummary, first: number): SerialFigures {
  const { count, weight, level, spread, meanMove, slope, slopeError, residual, step } = summary;
  const ends = { first, last: first + count * meanMove, mean: level, meanMove };
  const variances = { stepVariance: residual, levelVariance: spread ** 2, gapVariance: 0 };
  // Exponential weights that reach back for ever come to half their effective count.
  const reach = count / Math.sqrt(Math.max((2 * weight) / count - 1, 0));
  return { speed: speedOf({ count, reach, steps: 1, slope, slopeError, ...ends, ...variances }, 1 / step) };
}

/**
 * The α and β of a default fit: those of `drift`, or the one that goes with the other, if that is in `fix`. Unless
 * reversion shows, the usual α carries the window's trend on for ever, which is no calibration. So α is then that of
 * the exact likelihood, in which the first level is itself a draw from the long run: it lies among the levels seen.
 * α is given for the rate plus `shift`.
 */
export function driftLine(
  { step, speed: found }: ModelInput,
  { fix: { alpha: fixedAlpha, beta: fixedBeta }, shift }: { fix: Partial<Params>; shift: number },
): Record<'alpha' | 'beta', Figure> | Failure<ModelCode> {
  if (!found || isFailure(found)) return failure('no-fit', found?.message ?? 'There is no drift to fit.');
  let speed = found;
  if (fixedBeta !== undefined) speed = heldSpeed(found.line, 1 / step, fixedBeta);
  else if (fixedAlpha !== undefined) speed = speedTowards(found, 1 / step, fixedAlpha);
  if (!speed.beta) return failure('fast-reversion', 'The rate reverts too fast to measure at this step.');
  const { line, reversion, beta } = speed;
  const alpha = longRunLevel(speed);
  const exact = (line.first + line.last + reversion.value * line.mean) / (2 + reversion.value);
  const value = fixedBeta === undefined && alpha.low !== null ? alpha.value : exact;
  const slowest = fixedBeta === undefined && beta.low === 0 ? Math.min(SLOWEST, beta.high ?? SLOWEST) : 0;
  const c = Math.max(reversion.value, SLOWEST * line.count * step);
  const se = Math.sqrt((line.count * line.stepVariance) / (c * (2 + c)));
  // A bounded interval holds what either likelihood allows.
  const reach = value === alpha.value ? 0 : Z95 * se;
  const low = alpha.low === null ? null : Math.min(alpha.low, value - reach) + shift;
  const high = alpha.high === null ? null : Math.max(alpha.high, value + reach) + shift;
  return {
    alpha: { value: value + shift, low, high, se },
    beta: {
      value: Math.max(beta.value, slowest),
      low: beta.low,
      high: beta.high,
      se: line.slopeError / step,
    },
  };
}
