import { failure, type Failure } from '@driftline/core';
import { type Nodes, totalOf } from '@driftline/kernel';
import { effectiveCount } from '@driftline/numerics';
import { fitLine } from '../features/least-squares.ts';
import { changesOf } from '../features/move-lattice.ts';
import { condense, type Points } from './condense.ts';
import type { ModelCode } from './model-code.ts';

/** Fewer changes than this cannot support a covariance of four or five moments. */
const LEAST_CHANGES = 20;

/** What a fit needs of the moves: their sums by level, and closed-form figures to start from and to scale by. */
export interface MoveSummary {
  /** The few points that stand for `nodes` under smooth functions of the level. */
  points: Points;
  nodes: Points;
  /** Σw, and Kish's effective count. */
  weight: number;
  count: number;
  /** In years. */
  step: number;
  /** The mean and standard deviation of the starting levels. */
  level: number;
  spread: number;
  /** The least-squares line of moves on levels, and the mean square that it leaves. */
  meanMove: number;
  slope: number;
  residual: number;
  /** The slope of ln σ on the level, to first order. */
  logVolSlope: number;
  /** The moves take just two values, or nearly, so that their squares repeat what the moves themselves say. */
  twoValued: boolean;
  /** White's standard error of `slope`. */
  slopeError: number;
}

export function summaryOf(nodes: Nodes, stepsPerYear: number): MoveSummary | Failure<ModelCode> {
  const { weight } = nodes;
  const count = effectiveCount(nodes);
  const changes = changesOf(nodes);
  if (count > 1 && changes === 0) return failure('constant-rate', 'The rate is constant.');
  if (!((changes / weight) * count > LEAST_CHANGES - 1e-6)) {
    return failure('few-moves', `A model needs at least ${LEAST_CHANGES} changes of the rate.`);
  }

  // All that follows is a polynomial in the level of low degree, which the few points sum exactly.
  const points = condense(nodes);
  const { levels, sums } = points;
  const line = fitLine({ ...nodes, levels, sums });
  const squares = totalOf(points, 2);
  if (!line || !(line.residualVariance > (1e-6 * squares) / weight)) {
    return failure('singular', 'Each move follows from the level before it, so there is no vol to model.');
  }
  // Each change spans the whole range. Its square then follows from the move and its level, and the search has no end.
  if (Math.abs(squares / changes / (nodes.max - nodes.min) ** 2 - 1) < 1e-6) {
    return failure('two-levels', 'The rate only flips between two levels, which no diffusion describes.');
  }
  const { centre: level, intercept: meanMove, slope, levelVariance, residualVariance: residual } = line;
  const spread = Math.sqrt(levelVariance);
  let squaresByLevel = 0;
  for (let at = 0; at < levels.length; at++) squaresByLevel += sums[2][at] * (levels[at] - level);
  const logVolSlope = squaresByLevel / (2 * squares * levelVariance);
  return {
    points,
    nodes,
    weight,
    count,
    step: 1 / stepsPerYear,
    level,
    spread,
    meanMove,
    slope,
    slopeError: Math.sqrt(line.covariance[1][1]),
    residual,
    logVolSlope,
    twoValued: isTwoValued(
      meanMove,
      squares / weight,
      totalOf(points, 3) / weight,
      totalOf(points, 4) / weight,
    ),
  };
}

/** From the first four raw moments, by Pearson's inequality: kurtosis ≥ skewness² + 1, with equality on two points. */
function isTwoValued(m1: number, m2: number, m3: number, m4: number): boolean {
  const variance = m2 - m1 * m1;
  const third = m3 - m1 * (3 * m2 - 2 * m1 * m1);
  const fourth = m4 - m1 * (4 * m3 - m1 * (6 * m2 - 3 * m1 * m1));
  return fourth - (third * third) / variance < 1.01 * variance * variance;
}
