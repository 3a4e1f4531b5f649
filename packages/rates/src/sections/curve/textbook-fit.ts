import { Z95 } from '@driftline/core';
import { type Nodes, type Regression, regressWithErrors } from '@driftline/kernel';
import { type CurveFit, driftFigure } from './fit.ts';

/**
 * Kernel regressions of the move and its square, as the textbook has them: no safeguards, and bands that take the
 * moves as independent. A variance that comes out negative is null. Log-linear needs values that are not negative,
 * so its drift is local-linear.
 */
export function textbookFit(
  nodes: Nodes,
  regression: Regression,
  points: number[],
  stepsPerYear: number,
): CurveFit {
  const { bandwidth, smoother } = regression;
  const forDrift = {
    ...regression,
    smoother: smoother === 'log-linear' ? 'local-linear' : smoother,
  } as const;
  const drift = regressWithErrors(nodes, forDrift, points).map(
    (mean) => mean && driftFigure(mean.value * stepsPerYear, mean.se * stepsPerYear),
  );
  const vol = regressWithErrors(nodes, { ...regression, power: 2 }, points).map((square) => {
    if (!square || square.value < 0) return null;
    const value = Math.sqrt(square.value * stepsPerYear);
    const factor = Math.exp((Z95 * square.se) / (2 * square.value));
    return value * factor < Infinity
      ? { value, low: value / factor, high: value * factor }
      : { value, low: 0, high: null };
  });
  return { bandwidth, driftBandwidth: bandwidth, drift, vol };
}
