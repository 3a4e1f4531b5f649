import { LocalMean, Neighbourhood } from '@driftline/kernel';
import { sumOf } from '@driftline/numerics';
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
  const shocks = combination.map((_, from) => sumOf(combination.slice(from)));
  const means = channels.map((nodes) => new LocalMean(new Neighbourhood(nodes, smoothing), weighting));
  return (level) => {
    if (!means.every((mean) => mean.centreOn(level))) return null;
    const oneStep = means[0].withError(power);
    let value = combination[0] * oneStep.value;
    for (let lag = 1; lag < means.length; lag++) value += combination[lag] * means[lag].mean(power);
    const stride = means[0].withError(2).value / (smoothing.bandwidth * smoothing.kernel.sd) ** 2;
    const se = oneStep.se * Math.sqrt(overlapFactor(shocks, power, Math.max(stride, 0)));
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
 * weights, `shocks`, that add up to 1, so they cancel as far as the rate stays within the kernel. `stride` is a step's
 * variance over the kernel's; j steps apart, kernel weights correlate by (1 + j·stride/2)^(−½).
 */
function overlapFactor(shocks: number[], power: 1 | 2, stride: number): number {
  const varianceFrom = (first: number): number => {
    let variance = 0;
    for (let i = first; i < shocks.length; i++)
      for (let j = first; j < shocks.length; j++)
        variance += (shocks[i] * shocks[j]) / Math.sqrt(1 + (Math.abs(i - j) * stride) / 2);
    return variance;
  };
  // Squared moves also hold the products of shocks one and two steps apart, each with twice a square's variance.
  return varianceFrom(0) + (power === 2 ? 2 * (varianceFrom(1) + varianceFrom(2)) : 0);
}
