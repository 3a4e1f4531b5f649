import { Z95 } from '@driftline/core';
import type { Nodes } from '@driftline/kernel';
import type { Figure } from '@driftline/schema';
import { expectedMove, type Line } from '../features/least-squares.ts';
import type { Point } from './local-mean.ts';

/** The parameters of β(α − r), per year. Neither is corrected for bias. */
export interface LinearDrift {
  /**
   * Null without reversion. When β's interval holds zero it is unbounded, or null if it lies over a whole range
   * beyond the levels seen. An end that far out is given as unbounded.
   */
  alpha: Figure | null;
  beta: Figure;
}

/** Why a line whose slope is −1 or less has no β. */
export const TOO_FAST =
  'successive levels are not positively correlated, which no speed of reversion can produce';

/** Σw·e² at a node, where e is a move less `expected`. */
export function residualSquares({ sums }: Nodes, node: number, expected: number): number {
  return Math.max(sums[2][node] - 2 * expected * sums[1][node] + expected ** 2 * sums[0][node], 0);
}

/** The standard error of `byIntercept · intercept + bySlope · slope`. */
export function errorAlong(
  { covariance: [[intercepts, cross], [, slopes]] }: Line,
  byIntercept: number,
  bySlope: number,
): number {
  return Math.sqrt(
    Math.max(byIntercept ** 2 * intercepts + 2 * byIntercept * bySlope * cross + bySlope ** 2 * slopes, 0),
  );
}

/** −βΔ/slope, which turns a step's expected move into the drift at its start, and its derivative by the slope. */
export function compounding(slope: number): { factor: number; derivative: number } {
  if (Math.abs(slope) < 1e-6) return { factor: 1 - slope / 2, derivative: -0.5 };
  const factor = Math.log1p(slope) / slope;
  return { factor, derivative: (1 / (1 + slope) - factor) / slope };
}

/** β(α − level), per year. The line's slope must be above −1. */
export function driftAt(line: Line, level: number, stepsPerYear: number): Point {
  const { factor, derivative } = compounding(line.slope);
  const move = expectedMove(line, level);
  return {
    value: factor * move * stepsPerYear,
    se: errorAlong(line, factor, derivative * move + factor * (level - line.centre)) * stepsPerYear,
  };
}

/** α and β of a line whose slope is above −1, fitted on levels from `min` to `max`. */
export function parametersOf(
  line: Line,
  { min, max }: Pick<Nodes, 'min' | 'max'>,
  stepsPerYear: number,
): LinearDrift {
  const { centre, intercept, slope, covariance } = line;
  const speed = (at: number): number => -Math.log1p(at) * stepsPerYear;
  const error = errorAlong(line, 0, 1);
  const [flattest, steepest] = [slope + Z95 * error, slope - Z95 * error];
  const se = (error / (1 + slope)) * stepsPerYear;
  const beta = {
    value: speed(slope),
    low: speed(flattest),
    high: steepest > -1 ? speed(steepest) : null,
    se,
  };

  // A slope this small is what rounding leaves of none.
  if (!(slope < -1e-12)) return { alpha: null, beta };
  const value = centre - intercept / slope;
  const unlessFar = (level: number): number | null =>
    Math.abs(level - (min + max) / 2) > 1.5 * (max - min) ? null : level;
  if (flattest >= 0)
    return { alpha: unlessFar(value) === null ? null : { value, low: null, high: null }, beta };
  // Fieller's interval: the levels at which an expected move of zero is not rejected.
  const middle = Z95 ** 2 * covariance[0][1] - intercept * slope;
  const half = Math.sqrt(
    Math.max(middle ** 2 - flattest * steepest * (intercept ** 2 - Z95 ** 2 * covariance[0][0]), 0),
  );
  const [low, high] = [-half, half].map((side) =>
    unlessFar(centre + (middle + side) / (flattest * steepest)),
  );
  return { alpha: { value, low, high, se: errorAlong(line, 1, -intercept / slope) / -slope }, beta };
}
