import { type Failure, failure, isFailure } from '@driftline/core';
import {
  bulkOf,
  coarsen,
  hasSpread,
  kernels,
  levelSd,
  levelTick,
  meanSquare,
  type Nodes,
  type Smoothing,
  varianceCurve,
} from '@driftline/kernel';
import { effectiveCount } from '@driftline/numerics';
import { freedomOf, intervalDispersion } from '../../features/clustering.ts';
import { changesOf, moveNodes } from '../../features/move-lattice.ts';
import { feature } from '../../section.ts';
import { longRunDispersion } from './long-run.ts';
import { type CurveMoves, curveMoves } from './moves.ts';
import type { CommonCode } from '../../record/common-notes.ts';

const NODES_PER_SD = 6;
const FEWEST_MOVES = 20;
/** The fourth powers of smaller moves are lost to floating point. */
const UNDERFLOW = 1e-150;

/** A first, rough fit of the moves' variance, which tells how far they can be trusted. */
export interface Pilot {
  moves: CurveMoves;
  /** The moves on a few dozen nodes, so that later fits are quick. */
  nodes: Nodes;
  /** The standard deviation and the tick of the levels. */
  sd: number;
  tick: number;
  smoothing: Smoothing;
  /** The fit, by node. */
  variances: number[];
  /** The long-run variance of a squared move over its fit: 2 for independent Gaussian moves. */
  dispersion: number;
  /** The same, widened for its own error. */
  bandDispersion: number;
}

export type NoPilot = Failure<CommonCode>;

/** The window's `CurveMoves`, or why there is nothing to fit. */
export const movesToFit = feature({ needs: () => [curveMoves] }, (context): CurveMoves | NoPilot => {
  const nodes = context.shared(moveNodes);
  if (nodes.weight > 1 && meanSquare(nodes) < UNDERFLOW)
    return failure('constant-rate', 'The rate is constant.');
  if (!(changesOf(nodes) * effectiveCount(nodes) > (FEWEST_MOVES - 1e-6) * nodes.weight))
    return failure('few-moves', `It takes at least ${FEWEST_MOVES} moves that are not zero.`);
  if (!hasSpread(nodes)) return failure('one-level', 'All moves start from the same level.');
  return context.shared(curveMoves) ?? failure('quote-noise', 'Quote noise swamps the moves.');
});

/** The `Pilot` of `movesToFit`. */
export const pilotFit = feature({ needs: () => [movesToFit] }, (context): Pilot | NoPilot => {
  const moves = context.shared(movesToFit);
  return isFailure(moves) ? moves : fitPilot(moves);
});

function fitPilot(moves: CurveMoves): Pilot {
  const { nodes: fine, blocks, steps } = moves;
  const sd = Math.max(levelSd(fine, ...bulkOf(fine)), fine.spacing / 100);
  const tick = levelTick(fine);
  const count = effectiveCount(fine);
  const nodes = coarsen(fine, sd / NODES_PER_SD, tick);
  // Narrow enough that its own bias does not pass for clustered vol, which takes less the more moves there are.
  const sds = Math.min(Math.max(1.6 * (count / steps) ** -0.2, 1 / NODES_PER_SD), 1 / 3);
  const smoothing = { kernel: kernels.gaussian, bandwidth: Math.max(sds * sd, tick) };
  const { variances, dispersion } = varianceCurve(nodes, smoothing);
  // The squares of overlapping k-step moves are correlated, by this much in all if the moves are Gaussian.
  const overlap = (2 * steps * steps + 1) / (3 * steps);
  const plain = dispersion * overlap;
  const { longRun, lags } = longRunDispersion(blocks, nodes, variances);
  // Bessel's correction: the residuals are centred on the window's own vol, which hides its distance from the long-run one.
  const unbiased = Math.max(plain, longRun * (1 + 1 / freedomOf(lags, count)));
  const bandDispersion = intervalDispersion({ plain, longRun: unbiased, lags }, count);
  return {
    moves,
    nodes,
    sd,
    tick,
    smoothing,
    variances,
    dispersion: Math.max(plain, longRun),
    bandDispersion,
  };
}
