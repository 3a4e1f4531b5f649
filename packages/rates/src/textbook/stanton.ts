import { LocalMean, Neighbourhood } from '@driftline/kernel';
import {
  asDrift,
  asVol,
  type BinnedMoves,
  type Curve,
  type DriftFit,
  type PointCurve,
  whereSupported,
} from './figures.ts';

/** By order, the weights on the moves over 1, 2 and 3 steps that cancel the error terms in Δ and Δ². */
const COMBINATIONS = [[1], [2, -1 / 2], [3, -3 / 2, 1 / 3]];

/**
 * Stanton's drift (`power` 1) or variance (2), per year, from the nodes of the moves over 1 step, 2 steps and so on:
 * as many as the order. A variance of order 2 or 3 can be negative.
 */
export function stantonCurve(
  { channels, smoothing, weighting, stepsPerYear }: BinnedMoves,
  power: 1 | 2,
): PointCurve {
  const combination = COMBINATIONS[channels.length - 1];
  const means = channels.map((nodes) => new LocalMean(new Neighbourhood(nodes, smoothing), weighting));
  return (level) => {
    if (!means.every((mean) => mean.centreOn(level))) return null;
    const value = means.reduce((sum, local, lag) => sum + combination[lag] * local.mean(power), 0);
    const stride = means[0].mean(2) / (smoothing.bandwidth * smoothing.kernel.sd) ** 2;
    const se =
      means[0].withError(power).se * Math.sqrt(overlapFactor(combination, power, Math.max(stride, 0)));
    return { value: value * stepsPerYear, se: se * stepsPerYear };
  };
}

export function stantonDrift(moves: BinnedMoves): DriftFit<null> {
  const curve = stantonCurve(moves, 1);
  return { curve, drift: whereSupported(curve, moves).map(asDrift), fit: null };
}

export function stantonVol(moves: BinnedMoves): Curve {
  return whereSupported(stantonCurve(moves, 2), moves).map(asVol);
}

/**
 * The variance of a combination over that of order 1. Each shock enters through several overlapping moves with
 * weights cⱼ that add up to 1, so they cancel as far as the rate stays within the kernel. `stride` is a step's
 * variance over the kernel's; j steps apart, kernel weights correlate by (1 + j·stride/2)^(−½).
 */
function overlapFactor(combination: number[], power: 1 | 2, stride: number): number {
  const shocks = combination.map((_, from) => combination.slice(from).reduce((sum, weight) => sum + weight));
  const varianceOf = (weights: number[]): number =>
    weights
      .flatMap((a, i) => weights.map((b, j) => (a * b) / Math.sqrt(1 + (Math.abs(i - j) * stride) / 2)))
      .reduce((sum, term) => sum + term, 0);
  // Squared moves also hold the products of shocks one and two steps apart, each with twice a square's variance.
  const products = power === 2 ? 2 * (varianceOf(shocks.slice(1)) + varianceOf(shocks.slice(2))) : 0;
  return varianceOf(shocks) + products;
}
