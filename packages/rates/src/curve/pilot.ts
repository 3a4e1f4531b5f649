import {
  bulkOf,
  kernels,
  levelSd,
  levelTick,
  type Nodes,
  coarsen,
  effectiveCount,
  type Smoothing,
  varianceCurve,
} from '@driftline/kernel';
import { moveNodes } from '../move-lattice.ts';
import type { Context } from '../section.ts';
import { longRunDispersion } from './long-run.ts';
import { type CurveMoves, curveMoves } from './moves.ts';

const NODES_PER_SD = 6;
const FEWEST_MOVES = 20;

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
}

/** Why there is nothing to fit, as a note. */
export interface Obstacle {
  code: string;
  message: string;
}

/** Ask through `context.shared`. */
export function pilotFit(context: Context): Pilot | Obstacle {
  const { nonZero, weight, min, max } = context.shared(moveNodes);
  const changes = nonZero.reduce((sum, each) => sum + each, 0);
  if (weight > 1 && changes === 0) return { code: 'constant', message: 'The rate is constant.' };
  if (changes < FEWEST_MOVES - 1e-6 || min === max)
    return { code: 'too-few-moves', message: `It takes at least ${FEWEST_MOVES} moves that are not zero.` };
  const moves = curveMoves(context);
  return moves ? fitPilot(moves) : { code: 'quote-noise', message: 'Quote noise swamps the moves.' };
}

function fitPilot(moves: CurveMoves): Pilot {
  const { nodes: fine, blocks, steps } = moves;
  const sd = levelSd(fine, ...bulkOf(fine));
  const tick = levelTick(fine);
  const nodes = coarsen(fine, sd / NODES_PER_SD);
  // Narrow enough that its own bias does not pass for clustered vol, which takes less the more moves there are.
  const sds = Math.min(Math.max(1.6 * (effectiveCount(fine) / steps) ** -0.2, 1 / NODES_PER_SD), 1 / 3);
  const smoothing = { kernel: kernels.gaussian, bandwidth: Math.max(sds * sd, tick) };
  const { variances, dispersion } = varianceCurve(nodes, smoothing);
  // The squares of overlapping k-step moves are correlated, by this much in all if the moves are Gaussian.
  const overlap = (2 * steps * steps + 1) / (3 * steps);
  const longRun = Math.max(dispersion * overlap, longRunDispersion(blocks, nodes, variances));
  return { moves, nodes, sd, tick, smoothing, variances, dispersion: longRun };
}
