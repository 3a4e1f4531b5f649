import { type Failure, failure } from '@driftline/core';
import type { Nodes } from '@driftline/kernel';
import { fiellerInterval, quadraticForm, Z95 } from '@driftline/numerics';
import type { Figure } from '@driftline/schema';
import { expectedMove, type Line } from '../features/least-squares.ts';
import { asDrift, type BinnedMoves, type DriftFit, type PointCurve } from './figures.ts';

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
export const TOO_FAST = failure(
  'unidentified',
  'successive levels are not positively correlated, which no speed of reversion can produce',
);

/** Σw·e² at a node, where e is a move less `expected`. */
export function residualSquares({ sums }: Nodes, node: number, expected: number): number {
  return Math.max(sums[2][node] - 2 * expected * sums[1][node] + expected ** 2 * sums[0][node], 0);
}

/** The standard error of a sum of the parameters, each times its entry in `gradient`. */
export function errorAlong({ covariance }: Pick<Line, 'covariance'>, ...gradient: number[]): number {
  return Math.sqrt(Math.max(quadraticForm(covariance, gradient), 0));
}

/** −βΔ/slope, which turns a step's expected move into the drift at its start, and its derivative by the slope. */
export function compounding(slope: number): { factor: number; derivative: number } {
  if (Math.abs(slope) < 1e-6) return { factor: 1 - slope / 2, derivative: -0.5 };
  const factor = Math.log1p(slope) / slope;
  return { factor, derivative: (1 / (1 + slope) - factor) / slope };
}

/** The drift β(α − level) of a fitted line, per year. A line holds at every point, even one with no moves nearby. */
export function linearDrift(line: Line | null, moves: BinnedMoves): DriftFit<LinearDrift | Failure> {
  if (!line || line.slope <= -1) {
    const fit = line ? TOO_FAST : failure('one-level', 'the moves start from too few levels');
    return { curve: () => null, drift: moves.points.map(() => null), fit };
  }
  const { factor, derivative } = compounding(line.slope);
  const curve: PointCurve = (level) => {
    const move = expectedMove(line, level);
    const se = errorAlong(line, factor, derivative * move + factor * (level - line.centre));
    return { value: factor * move * moves.stepsPerYear, se: se * moves.stepsPerYear };
  };
  return { curve, drift: moves.points.map(curve).map(asDrift), fit: parametersOf(line, moves) };
}

/** β, per year, from a slope above −1 and its standard error. */
export function betaOf(slope: number, error: number, stepsPerYear: number): Figure & { low: number } {
  const speed = (at: number): number => -Math.log1p(at) * stepsPerYear;
  const steepest = slope - Z95 * error;
  const high = steepest > -1 ? speed(steepest) : null;
  const se = (error / (1 + slope)) * stepsPerYear;
  return { value: speed(slope), low: speed(slope + Z95 * error), high, se };
}

/**
 * α = centre − intercept/slope. Fieller's interval for that ratio holds the levels at which an expected move of zero is
 * not rejected; `ratioOf` may add a rule for when to give none.
 */
export function alphaOf(
  { centre, intercept, slope, covariance }: Line,
  ratioOf: (top: number, bottom: number, covariance: number[]) => Figure | null = fiellerInterval,
): Figure | null {
  const offset = ratioOf(intercept, -slope, [covariance[0][0], -covariance[0][1], covariance[1][1]]);
  if (!offset) return null;
  const [low, high] = [offset.low, offset.high].map((end) => (end === null ? null : centre + end));
  return { ...offset, value: centre + offset.value, low, high };
}

/** α and β of a line whose slope is above −1. */
export function parametersOf(line: Line, { channels, stepsPerYear }: BinnedMoves): LinearDrift {
  const [{ min, max }] = channels;
  const beta = betaOf(line.slope, errorAlong(line, 0, 1), stepsPerYear);
  // A slope this small is what rounding leaves of none.
  const alpha = line.slope < -1e-12 ? alphaOf(line) : null;
  if (!alpha) return { alpha, beta };
  const unlessFar = (level: number | null): number | null =>
    level === null || Math.abs(level - (min + max) / 2) > 1.5 * (max - min) ? null : level;
  const { value, low, high } = alpha;
  if (low === null) return { alpha: unlessFar(value) === null ? null : { value, low, high }, beta };
  return { alpha: { ...alpha, low: unlessFar(low), high: unlessFar(high) }, beta };
}
