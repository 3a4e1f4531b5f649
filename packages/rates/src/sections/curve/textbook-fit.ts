import {
  densityAt,
  type Fitted,
  fitWithError,
  localMeanOf,
  Neighbourhood,
  type Nodes,
  type SmootherName,
} from '@driftline/kernel';
import { Z95 } from '@driftline/numerics';
import type { Figure } from '@driftline/schema';
import { asDrift } from '../../textbook/figures.ts';
import type { CurveFit } from './fit.ts';
import type { CurveLayout } from './layout.ts';

/**
 * Kernel regressions of the move and its square, as the textbook has them: no safeguards, and bands that take the
 * moves as independent. Log-linear needs values that are not negative, so its drift is local-linear. All three curves
 * have one bandwidth, so each point's kernel weights are found once.
 */
export function textbookFit(
  nodes: Nodes,
  { smoothing, points }: CurveLayout,
  { smoother, stepsPerYear }: { smoother: SmootherName; stepsPerYear: number },
): CurveFit {
  const { bandwidth } = smoothing;
  const local = localMeanOf(new Neighbourhood(nodes, smoothing), smoother);
  const fit: CurveFit = { bandwidth, driftBandwidth: bandwidth, density: [], drift: [], vol: [] };
  for (const point of points) {
    const mean = local.centreOn(point) ? local.withError(1) : null;
    const square = mean && fitWithError(local, smoother, 2);
    fit.density.push(densityAt(local.near));
    fit.drift.push(mean && asDrift({ value: mean.value * stepsPerYear, se: mean.se * stepsPerYear }));
    fit.vol.push(square && volOf(square, stepsPerYear));
  }
  return fit;
}

/** The vol of a mean squared move, with a band that is even in its logarithm. Null if that mean is negative. */
function volOf(square: Fitted, stepsPerYear: number): Figure | null {
  if (square.value < 0) return null;
  const value = Math.sqrt(square.value * stepsPerYear);
  const factor = Math.exp((Z95 * square.se) / (2 * square.value));
  return value * factor < Infinity
    ? { value, low: value / factor, high: value * factor }
    : { value, low: 0, high: null };
}
