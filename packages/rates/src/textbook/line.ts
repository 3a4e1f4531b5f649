import { Z95 } from '@driftline/core';
import { type Nodes, POWERS } from '@driftline/kernel';
import type { Figure } from '@driftline/schema';
import type { Point } from './local-mean.ts';

/** A linear drift, as the move that it expects in one step: `move − pull · (level − centre)`. pull = 1 − e^(−βΔ). */
export interface Line {
  centre: number;
  move: number;
  pull: number;
  /** Of `move` and `pull`. */
  covariance: readonly (readonly number[])[];
}

/** The parameters of β(α − r), per year. Neither is corrected for bias. */
export interface LinearDrift {
  /**
   * Null without reversion. When β's interval holds zero it is unbounded, or null if it lies over a whole range
   * beyond the levels seen. An end that far out is given as unbounded.
   */
  alpha: Figure | null;
  beta: Figure;
}

/** Why a line whose `pull` is 1 or more has no β. */
export const TOO_FAST =
  'successive levels are not positively correlated, which no speed of reversion can produce';

export function expectedMove({ centre, move, pull }: Omit<Line, 'covariance'>, level: number): number {
  return move - pull * (level - centre);
}

/** Σw·e² at a node, where e is a move less `expected`. */
export function residualSquares({ sums }: Nodes, node: number, expected: number): number {
  const at = POWERS * node;
  return Math.max(sums[at + 2] - 2 * expected * sums[at + 1] + expected ** 2 * sums[at], 0);
}

/** Least squares of move on level, each node weighed by `precision`, with White's covariance. Null on one level. */
export function fitLine(nodes: Nodes, precision: (node: number) => number = () => 1): Line | null {
  if (nodes.min === nodes.max || nodes.levels.length < 2) return null;
  const { levels, sums } = nodes;
  const total = (term: (node: number) => number): number =>
    levels.reduce((sum, _, node) => sum + precision(node) * term(node), 0);
  const mass = total((node) => sums[POWERS * node]);
  const centre = nodes.min + total((node) => sums[POWERS * node] * (levels[node] - nodes.min)) / mass;
  const spread = total((node) => sums[POWERS * node] * (levels[node] - centre) ** 2);
  const move = total((node) => sums[POWERS * node + 1]) / mass;
  const pull =
    total((node) => (sums[POWERS * node + 1] - move * sums[POWERS * node]) * (centre - levels[node])) /
    spread;

  const errors = levels.map(
    (level, node) =>
      precision(node) * residualSquares(nodes, node, expectedMove({ centre, move, pull }, level)),
  );
  const meat = (power: number): number =>
    (total((node) => errors[node] * (centre - levels[node]) ** power) * nodes.squaredWeight) / nodes.weight;
  const cross = meat(1) / mass / spread;
  const covariance = [
    [meat(0) / mass ** 2, cross],
    [cross, meat(2) / spread / spread],
  ];
  return Number.isFinite(pull + covariance[0][0] + covariance[1][1])
    ? { centre, move, pull, covariance }
    : null;
}

/** The standard error of `byMove · move + byPull · pull`. */
export function errorAlong(
  { covariance: [[moves, cross], [, pulls]] }: Line,
  byMove: number,
  byPull: number,
): number {
  return Math.sqrt(Math.max(byMove ** 2 * moves + 2 * byMove * byPull * cross + byPull ** 2 * pulls, 0));
}

/** βΔ/pull, which turns a step's expected move into the drift at its start, and its derivative by `pull`. */
export function compounding(pull: number): { factor: number; slope: number } {
  if (Math.abs(pull) < 1e-6) return { factor: 1 + pull / 2, slope: 0.5 };
  const factor = -Math.log1p(-pull) / pull;
  return { factor, slope: (1 / (1 - pull) - factor) / pull };
}

/** β(α − level), per year. The line's `pull` must be under 1. */
export function driftAt(line: Line, level: number, stepsPerYear: number): Point {
  const { factor, slope } = compounding(line.pull);
  const move = expectedMove(line, level);
  return {
    value: factor * move * stepsPerYear,
    se: errorAlong(line, factor, slope * move - factor * (level - line.centre)) * stepsPerYear,
  };
}

/** α and β of a line whose `pull` is under 1, fitted on levels from `min` to `max`. */
export function parametersOf(
  line: Line,
  { min, max }: Pick<Nodes, 'min' | 'max'>,
  stepsPerYear: number,
): LinearDrift {
  const { centre, move, pull, covariance } = line;
  const speed = (share: number): number => -Math.log1p(-share) * stepsPerYear;
  const error = errorAlong(line, 0, 1);
  const [least, most] = [pull - Z95 * error, pull + Z95 * error];
  const se = (error / (1 - pull)) * stepsPerYear;
  const beta = { value: speed(pull), low: speed(least), high: most < 1 ? speed(most) : null, se };

  // A pull this small is what rounding leaves of none.
  if (!(pull > 1e-12)) return { alpha: null, beta };
  const value = centre + move / pull;
  const unlessFar = (level: number): number | null =>
    Math.abs(level - (min + max) / 2) > 1.5 * (max - min) ? null : level;
  if (least <= 0) return { alpha: unlessFar(value) === null ? null : { value, low: null, high: null }, beta };
  // Fieller's interval: the levels at which an expected move of zero is not rejected.
  const middle = move * pull - Z95 ** 2 * covariance[0][1];
  const half = Math.sqrt(Math.max(middle ** 2 - least * most * (move ** 2 - Z95 ** 2 * covariance[0][0]), 0));
  const [low, high] = [-half, half].map((side) => unlessFar(centre + (middle + side) / (least * most)));
  return { alpha: { value, low, high, se: errorAlong(line, 1, -move / pull) / pull }, beta };
}
