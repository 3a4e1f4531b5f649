import type { Line, Values } from './view.ts';

/** `2.5%`. */
export const formatProbability = (probability: number): string =>
  `${Number((100 * probability).toPrecision(6))}%`;

/** Quantiles as a fan: the middle one is the line, and the others pair off from the outside in. `probabilities` ascend. */
export function fanOf(probabilities: number[], quantile: (index: number) => Values): Line {
  const last = probabilities.length - 1;
  const middle = Math.floor(last / 2);
  return {
    label: probabilities[middle] === 0.5 ? 'median' : `${formatProbability(probabilities[middle])} quantile`,
    values: quantile(middle),
    fan: probabilities.slice(0, Math.ceil(last / 2)).map((probability, at) => ({
      label: `${formatProbability(probability)} to ${formatProbability(probabilities[last - at])}`,
      ends: [quantile(at), quantile(last - at)],
    })),
  };
}
