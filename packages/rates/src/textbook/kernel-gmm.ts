import { type Failure, failure, isFailure } from '@driftline/core';
import { type GmmFit, solveGmm } from '@driftline/gmm';
import { boundaryKernel, levelQuantile, LocalMean, Neighbourhood, type Nodes } from '@driftline/kernel';
import { effectiveCount, standardErrors } from '@driftline/numerics';
import { driftConditions, type Instrument } from './conditions.ts';
import { expectedMove, fitLine, type Line } from '../features/least-squares.ts';
import { compounding, errorAlong, type LinearDrift, parametersOf, TOO_FAST } from './line.ts';
import { asDrift, type BinnedMoves, type DriftFit, type PointCurve, whereSupported } from './figures.ts';
import { stantonCurve } from './stanton.ts';

/** A weight matrix estimated from fewer rows a condition than this biases the fit. */
const ROWS_PER_LEVEL = 20;

export interface Conditions {
  /** How many levels get a condition: the middles of that many equal shares of the rows. 0 is plain C1. */
  levels: number;
  /** τ, the lag of condition C2. */
  lag: number;
}

type HansenTest = Pick<GmmFit, 'ok' | 'j' | 'df' | 'pValue'>;
export type KernelGmmFit = LinearDrift & HansenTest & { blend: number };

/**
 * The kernel-weighted GMM line, blended with Stanton's curve. The channels are `LaggedNodes`. Without a `blend`,
 * `validate` is asked for one once there is a line. Without a line the curve is null, unless the blend is 0.
 */
export function kernelGmmDrift(
  moves: BinnedMoves,
  { blend: given, ...conditions }: Conditions & { blend?: number },
  validate = (): number => 1,
): DriftFit<KernelGmmFit | Failure> {
  const found = fitKernelGmm(moves, conditions);
  const line = isFailure(found) ? null : found.line;
  const blend = given ?? (line ? validate() : 1);
  const curve = blendedCurve(moves, line, blend);
  const fit = isFailure(found) ? found : { ...found.test, ...parametersOf(found.line, moves), blend };
  return { curve, drift: whereSupported(curve, moves).map(asDrift), fit };
}

/** The linear drift that best meets C1, kernel-weighted at several levels, and C2, by iterated GMM. */
export function fitKernelGmm(
  moves: BinnedMoves,
  { levels, lag }: Conditions,
): { line: Line; test: HansenTest } | Failure {
  const [nodes] = moves.channels;
  const plain = fitLine(nodes);
  const most = Math.floor(effectiveCount(nodes) / ROWS_PER_LEVEL + 1e-9);
  if (!plain || most < 1)
    return failure('too-few-rows', `it needs ${ROWS_PER_LEVEL} moves, from several levels`);
  if (plain.slope === 0 && plain.residualVariance === 0)
    return failure('unidentified', 'every move is the same, so the conditions cannot be weighed');

  const instruments =
    levels === 0 ? [atEveryNode(nodes, () => 1)] : kernelWeights(moves, Math.min(levels, most));
  const { centre } = plain;
  const conditions = driftConditions(moves.channels, { instruments, lag, centre });
  const sizes = standardErrors(plain.covariance);
  const fit = solveGmm(conditions, [plain.intercept, plain.slope], { sizes, warm: true, tolerance: 1e-3 });
  if (!fit.ok) return fit;
  const { ok, params, covariance, j, df, pValue } = fit;
  const [intercept, slope] = params;
  return slope <= -1
    ? TOO_FAST
    : { line: { centre, intercept, slope, covariance }, test: { ok, j, df, pValue } };
}

/** Every node's weight around each of `count` levels: the boundary kernel's near a declared edge. */
function kernelWeights(
  { channels: [nodes], smoothing, weighting }: BinnedMoves,
  count: number,
): Instrument[] {
  // A local line is a way to smooth what the drift leaves, and no part of the conditions.
  const near = new Neighbourhood(nodes, smoothing);
  const local = new LocalMean(near, weighting === 'local-linear' ? 'local-constant' : weighting);
  const centres = new Set(
    Array.from({ length: count }, (_, index) => levelQuantile(nodes, (index + 0.5) / count)),
  );
  const { kernel, bandwidth, edges: { lower = -Infinity, upper = Infinity } = {} } = smoothing;
  return [...centres].flatMap((centre) => {
    const [toLower, toUpper] = [(centre - lower) / bandwidth, (upper - centre) / bandwidth];
    const nearest = Math.min(toLower, toUpper);
    if (nearest >= 0 && nearest < kernel.reach && weighting !== 'gasser-muller') {
      const corrected = boundaryKernel(kernel, toLower, toUpper);
      return [atEveryNode(nodes, (level) => corrected((centre - level) / bandwidth))];
    }
    return local.centreOn(centre)
      ? [{ weights: local.weights.slice(), first: local.first, end: local.end }]
      : [];
  });
}

function atEveryNode({ levels }: Nodes, weightAt: (level: number) => number): Instrument {
  return { weights: Array.from(levels, weightAt), first: 0, end: levels.length };
}

/**
 * a·β(α − z), plus the kernel mean at z of the moves less a times those that the line expects. Per year. A blend a of
 * 0 is Stanton's estimator, and 1 smooths only what the whole line leaves.
 */
function blendedCurve(moves: BinnedMoves, line: Line | null, blend: number): PointCurve {
  const { channels, smoothing, weighting, stepsPerYear } = moves;
  if (blend === 0) return stantonCurve({ ...moves, channels: [channels[0]] }, 1);
  if (!line) return () => null;
  const local = new LocalMean(new Neighbourhood(channels[0], smoothing), weighting);
  const { factor, derivative } = compounding(line.slope);
  return (level) => {
    if (!local.centreOn(level)) return null;
    const mean = local.withError(1);
    const nearby = level + local.meanGap();
    const added = factor * expectedMove(line, level) - expectedMove(line, nearby);
    const bySlope =
      derivative * expectedMove(line, level) + factor * (level - line.centre) - (nearby - line.centre);
    return {
      value: (mean.value + blend * added) * stepsPerYear,
      se: Math.hypot(mean.se, blend * errorAlong(line, factor - 1, bySlope)) * stepsPerYear,
    };
  };
}
