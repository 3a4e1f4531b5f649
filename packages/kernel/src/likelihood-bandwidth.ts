import { rowWeight } from '@driftline/numerics';
import type { Kernel, Smoothing } from './kernels.ts';
import { Neighbourhood } from './neighbourhood.ts';
import type { Nodes } from './nodes.ts';
import { leverageOf, localVariance, meanSquare } from './variance-fit.ts';

/** The guarded fit of y² at every node, and how well it does. */
export interface VarianceCurve {
  variances: number[];
  /** −2 × the Gaussian log-likelihood of y, less that under a constant variance. */
  deviance: number;
  /** The trace of the smoother: the number of parameters that the curve amounts to. */
  degreesOfFreedom: number;
  /** The variance of y² over its fit: 2 for Gaussian values, more for heavy tails. */
  dispersion: number;
}

/** Fits a `VarianceCurve`. O(nodes²) at worst, so `coarsen` first. Some y must be non-zero. */
export function varianceCurve(nodes: Nodes, smoothing: Smoothing): VarianceCurve {
  const { levels, sums, weight } = nodes;
  const [rows, , squares, , fourths] = sums;
  const near = new Neighbourhood(nodes, smoothing);
  const pooled = meanSquare(nodes);
  const curve: VarianceCurve = { variances: [], deviance: 0, degreesOfFreedom: 0, dispersion: 0 };
  for (let node = 0; node < levels.length; node++) {
    if (rows[node] === 0) {
      curve.variances.push(pooled);
      continue;
    }
    const variance = localVariance(near.centreOn(levels[node]), pooled);
    const standardised = squares[node] / variance;
    curve.variances.push(variance);
    curve.deviance += rows[node] * Math.log(variance / pooled) + standardised - rows[node];
    curve.degreesOfFreedom += rows[node] * leverageOf(near, node);
    curve.dispersion += (fourths[node] / variance / variance - 2 * standardised + rows[node]) / weight;
  }
  return curve;
}

export interface ChosenBandwidth {
  bandwidth: number;
  /**
   * In [0, 1]: the fit's gain in likelihood over a constant, as a share of that gain plus what chance alone would
   * give. Shrinking the log variance towards the constant by this factor forecasts better.
   */
  credibility: number;
}

/**
 * The bandwidth, among `candidates` from widest to narrowest, at which the guarded fit of y² has the least Akaike
 * criterion. The penalty grows with `dispersion`, which should be the long-run one when large values come in
 * clusters. The search stops after two candidates in a row fail to improve.
 */
export function likelihoodBandwidth(
  nodes: Nodes,
  kernel: Kernel,
  candidates: readonly number[],
  dispersion: number,
): ChosenBandwidth {
  const chancePerDegree = (dispersion / 2) * rowWeight(nodes);
  // On an exactly flat y², rounding alone must not tell the candidates apart.
  const negligible = 1e-7 * nodes.weight;
  let best = { index: 0, score: Infinity, credibility: 0 };
  for (let index = 0; index < candidates.length && index <= best.index + 2; index++) {
    const { deviance, degreesOfFreedom } = varianceCurve(nodes, { kernel, bandwidth: candidates[index] });
    const chance = chancePerDegree * Math.max(degreesOfFreedom - 1, 0);
    const score = deviance + 2 * chance;
    const gain = Math.max(-deviance, 0);
    if (score < best.score - negligible)
      best = { index, score, credibility: gain / (gain + chance + negligible) };
  }
  return { bandwidth: candidates[best.index], credibility: best.credibility };
}
