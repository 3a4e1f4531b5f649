import { Z95 } from '@driftline/core';
import type { Figure } from '@driftline/schema';

/** Least squares on the AR(1), by direct sums, with plain errors and normal intervals (the delta method for α). */
export function textbookDrift(
  rates: ArrayLike<number>,
  stepsPerYear: number,
): { alpha: Figure; beta: Figure } {
  const count = rates.length - 1;
  const meanMove = (rates[count] - rates[0]) / count;
  let [meanLevel, xx, xd, dd] = [0, 0, 0, 0];
  for (let at = 0; at < count; at++) meanLevel += rates[at] / count;
  for (let at = 0; at < count; at++) {
    const [x, d] = [rates[at] - meanLevel, rates[at + 1] - rates[at] - meanMove];
    xx += x * x;
    xd += x * d;
    dd += d * d;
  }
  const slope = xd / xx;
  const residualVariance = (dd - slope * xd) / (count - 2);
  const betaError = (Math.sqrt(residualVariance / xx) * stepsPerYear) / (1 + slope);
  const alphaError =
    Math.sqrt(residualVariance * (1 / count + (meanMove / slope) ** 2 / xx)) / Math.abs(slope);
  return {
    alpha: normalInterval(meanLevel - meanMove / slope, alphaError),
    beta: normalInterval(-Math.log1p(slope) * stepsPerYear, betaError),
  };
}

/** The root mean squared move, with the interval that holds for independent Gaussian moves. */
export function textbookVol(rates: ArrayLike<number>, stepsPerYear: number): Figure {
  const count = rates.length - 1;
  let squares = 0;
  for (let at = 0; at < count; at++) squares += (rates[at + 1] - rates[at]) ** 2;
  const vol = Math.sqrt((squares / count) * stepsPerYear);
  return normalInterval(vol, vol / Math.sqrt(2 * count));
}

function normalInterval(value: number, error: number): Figure {
  return { value, low: value - Z95 * error, high: value + Z95 * error };
}
