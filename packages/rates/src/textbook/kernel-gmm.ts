import type { Failure } from '@driftline/core';
import { type GmmFit, solveGmm } from '@driftline/gmm';
import { boundaryKernel, effectiveCount, levelQuantile, type Nodes } from '@driftline/kernel';
import { driftConditions, type LaggedNodes } from './conditions.ts';
import { expectedMove, fitLine, type Line } from '../features/least-squares.ts';
import { compounding, errorAlong, TOO_FAST } from './line.ts';
import { LocalMean, type LocalSmoothing, type PointCurve } from './local-mean.ts';
import { stantonCurve } from './stanton.ts';

/** A weight matrix estimated from fewer rows a condition than this biases the fit. */
const ROWS_PER_LEVEL = 20;

export interface KernelMoments {
  smoothing: LocalSmoothing;
  /** How many levels get a condition: the middles of that many equal shares of the rows. 0 is plain C1. */
  levels: number;
  /** τ, the lag of condition C2. */
  lag: number;
}

export type KernelGmmFit = Pick<GmmFit, 'ok' | 'j' | 'df' | 'pValue'> & { line: Line };

/** The linear drift that best meets C1, kernel-weighted at several levels, and C2, by iterated GMM. */
export function fitKernelGmm(
  lagged: LaggedNodes,
  { smoothing, levels, lag }: KernelMoments,
): KernelGmmFit | Failure {
  const [nodes] = lagged;
  const plain = fitLine(nodes);
  const most = Math.floor(effectiveCount(nodes) / ROWS_PER_LEVEL + 1e-9);
  if (!plain || most < 1)
    return {
      ok: false,
      reason: 'too-few-rows',
      message: `it needs ${ROWS_PER_LEVEL} moves, from several levels`,
    };

  const instruments =
    levels === 0 ? [nodes.levels.map(() => 1)] : kernelWeights(nodes, smoothing, Math.min(levels, most));
  const { centre } = plain;
  const sizes = [errorAlong(plain, 1, 0), errorAlong(plain, 0, 1)];
  const fit = solveGmm(
    driftConditions(lagged, { instruments, lag, centre }),
    [plain.intercept, plain.slope],
    {
      sizes,
    },
  );
  if (!fit.ok) return fit;
  const {
    params: [intercept, slope],
    covariance,
    j,
    df,
    pValue,
  } = fit;
  if (slope <= -1) return { ok: false, reason: 'unidentified', message: TOO_FAST };
  return { ok: true, line: { centre, intercept, slope, covariance }, j, df, pValue };
}

/** Every node's weight around each of `count` levels: the boundary kernel's near a declared edge. */
function kernelWeights(nodes: Nodes, smoothing: LocalSmoothing, count: number): Float64Array[] {
  // A local line is a way to smooth what the drift leaves, and no part of the conditions.
  const weighting = smoothing.weighting === 'gasser-muller' ? 'gasser-muller' : 'local-constant';
  const local = new LocalMean(nodes, { ...smoothing, weighting });
  const centres = new Set(
    Array.from({ length: count }, (_, index) => levelQuantile(nodes, (index + 0.5) / count)),
  );
  const { kernel, bandwidth, edges: { lower = -Infinity, upper = Infinity } = {} } = smoothing;
  return [...centres].flatMap((centre) => {
    const [toLower, toUpper] = [(centre - lower) / bandwidth, (upper - centre) / bandwidth];
    const nearest = Math.min(toLower, toUpper);
    if (nearest >= 0 && nearest < kernel.reach && weighting !== 'gasser-muller') {
      const corrected = boundaryKernel(kernel, toLower, toUpper);
      return [nodes.levels.map((level) => corrected((centre - level) / bandwidth))];
    }
    if (!local.centreOn(centre)) return [];
    return [local.shares.map((share, node) => (node >= local.first && node < local.end ? share : 0))];
  });
}

export interface Blend {
  smoothing: LocalSmoothing;
  /** Null if none was found; the curve is then null too, unless it needs none. */
  line: Line | null;
  /** a: 0 is Stanton's estimator, and 1 smooths only what the whole line leaves. */
  blend: number;
  stepsPerYear: number;
}

/** a·β(α − z), plus the kernel mean at z of the moves less a times those that the line expects. Per year. */
export function blendedDrift(nodes: Nodes, { smoothing, line, blend, stepsPerYear }: Blend): PointCurve {
  if (blend === 0) return stantonCurve([nodes], smoothing, 1, stepsPerYear);
  if (!line) return () => null;
  const local = new LocalMean(nodes, smoothing);
  const { factor, derivative } = compounding(line.slope);
  return (level) => {
    if (!local.centreOn(level)) return null;
    const moves = local.ofMoves(1);
    const nearby = level + local.meanGap();
    const added = factor * expectedMove(line, level) - expectedMove(line, nearby);
    const bySlope =
      derivative * expectedMove(line, level) + factor * (level - line.centre) - (nearby - line.centre);
    return {
      value: (moves.value + blend * added) * stepsPerYear,
      se: Math.hypot(moves.se, blend * errorAlong(line, factor - 1, bySlope)) * stepsPerYear,
    };
  };
}
