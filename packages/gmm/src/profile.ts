import { normalQuantile } from '@driftline/core';
import { firstRoot, type Vector } from '@driftline/numerics';
import { type LikelihoodFit, type LogLikelihood, maximiseLikelihood } from './likelihood.ts';

/**
 * The profile log-likelihood of parameter `index`: at each of its values, the most that the others can make of the
 * likelihood. It is −Infinity where no values of theirs are feasible, and NaN where their search fails.
 */
export function profileLikelihood(
  logLikelihood: LogLikelihood,
  fit: LikelihoodFit,
  index: number,
): (value: number) => number {
  if (!(index in fit.params)) throw new RangeError(`there is no parameter ${index}`);
  const others = (all: Vector): number[] => all.toSpliced(index, 1);
  return (value) => {
    const partial: LogLikelihood = (rest) => logLikelihood(rest.toSpliced(index, 0, value));
    // The others move with this parameter as their errors do; that can overshoot their domain.
    const reach = (value - fit.params[index]) / fit.covariance[index][index];
    const start = [1, 0.5, 0]
      .map((share) =>
        others(fit.params.map((param, other) => param + share * reach * fit.covariance[index][other])),
      )
      .find((rest) => Number.isFinite(partial(rest)));
    if (!start) return -Infinity;
    const best = maximiseLikelihood(partial, start, others(fit.se));
    return best.ok ? best.logLikelihood : NaN;
  };
}

/**
 * The likelihood-ratio interval of parameter `index`: the values whose profile is within χ²₁/2 of the maximum. An end is
 * null if the profile is not seen to fall that far.
 */
export function ratioInterval(
  logLikelihood: LogLikelihood,
  fit: LikelihoodFit,
  index: number,
  confidence = 0.95,
): { low: number | null; high: number | null } {
  if (!(confidence > 0 && confidence < 1))
    throw new RangeError(`the confidence ${confidence} is not between 0 and 1`);
  const profile = profileLikelihood(logLikelihood, fit, index);
  const critical = normalQuantile((1 + confidence) / 2);
  const [low, high] = [-1, 1].map((side) => {
    const valueAt = (errors: number): number => fit.params[index] + side * errors * fit.se[index];
    const excess = (errors: number): number =>
      Math.sqrt(2 * Math.max(fit.logLikelihood - profile(valueAt(errors)), 0)) - critical;
    const errors = firstRoot(excess, { from: 0, stride: critical, growth: 2, steps: 18, tolerance: 1e-7 });
    return errors === null ? null : valueAt(errors);
  });
  return { low, high };
}
