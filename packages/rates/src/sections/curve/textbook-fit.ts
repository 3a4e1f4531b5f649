import { LocalRegression, type Nodes, type RegressionOptions } from '@driftline/kernel';
import { Z95 } from '@driftline/numerics';
import { asDrift } from '../../textbook/figures.ts';
import type { CurveFit } from './fit.ts';

/**
 * Kernel regressions of the move and its square, as the textbook has them: no safeguards, and bands that take the
 * moves as independent. A variance that comes out negative is null. Log-linear needs values that are not negative,
 * so its drift is local-linear.
 */
export function textbookFit(
  nodes: Nodes,
  options: RegressionOptions & { bandwidth: number },
  stepsPerYear: number,
): CurveFit {
  const { bandwidth, smoother } = options;
  const means = new LocalRegression({
    ...options,
    smoother: smoother === 'log-linear' ? 'local-linear' : smoother,
  });
  const squares = new LocalRegression({ ...options, power: 2 });
  const drift = (means.readFrom(nodes)?.fits ?? []).map((mean) =>
    asDrift(mean && { value: mean.value * stepsPerYear, se: mean.se * stepsPerYear }),
  );
  const vol = (squares.readFrom(nodes)?.fits ?? []).map((square) => {
    if (!square || square.value < 0) return null;
    const value = Math.sqrt(square.value * stepsPerYear);
    const factor = Math.exp((Z95 * square.se) / (2 * square.value));
    return value * factor < Infinity
      ? { value, low: value / factor, high: value * factor }
      : { value, low: 0, high: null };
  });
  return { bandwidth, driftBandwidth: bandwidth, drift, vol };
}
