import { isFailure, shiftPowerSums } from '@driftline/core';
import { sumOf, zeros } from '@driftline/numerics';
import { checkCount, type EmModel, type EmData } from '../engine/model.ts';
import { type Component, eStep, mStep } from './em-steps.ts';
import type { Points } from './log-bins.ts';
import { mixtureStarts, TOO_FEW_VALUES } from './starts.ts';

const numbered = (name: string, count: number): string[] => zeros(count).map((_, j) => `${name}${j + 1}`);

/** The last weight is no parameter: it is what the others leave. */
const allWeights = (free: number[]): number[] => [...free, 1 - sumOf(free)];

/** The score of the free weights, from each component's expected count. */
function weightScore(free: number[], counts: number[]): number[] {
  const last = counts[free.length] / (1 - sumOf(free));
  return free.map((weight, j) => counts[j] / weight - last);
}

/** The proportions in which known densities are mixed. Parameters: every weight but the last. Rows: (value). */
export function knownMixtureModel(densities: ((value: number) => number)[]): EmModel {
  const k = densities.length;
  checkCount('the number of densities', k, 2);
  return {
    names: numbered('weight', k - 1),
    fields: ['value'],
    statistics: k,
    starts: () => [zeros(k - 1).fill(1 / k)],
    refuse: ([values], row) =>
      densities.some((density) => density(values[row]) > 0)
        ? undefined
        : `no component can give ${values[row]}`,
    expect(params, { columns: [values], weights }, counts) {
      const mix = allWeights(params);
      if (mix.some((weight) => weight < -1e-15)) return NaN;
      let logLikelihood = 0;
      values.forEach((value, row) => {
        const parts = densities.map((density, j) => Math.max(mix[j], 0) * density(value));
        const total = sumOf(parts);
        const weight = weights ? weights[row] : 1;
        parts.forEach((part, j) => (counts[j] += (weight * part) / total));
        logLikelihood += weight * Math.log(total);
      });
      return logLikelihood;
    },
    maximise: (counts) => counts.slice(0, -1).map((count) => count / sumOf(counts)),
    score: weightScore,
  };
}

/** The components that the parameters of `gaussianMixtureModel` describe. */
export function componentsOf(params: number[]): Component[] {
  const k = (params.length + 1) / 3;
  return allWeights(params.slice(0, k - 1)).map((weight, j) => ({
    weight,
    mean: params[k - 1 + j],
    sd: params[2 * k - 1 + j],
  }));
}

function paramsOf(components: Component[]): number[] {
  const each = (key: keyof Component): number[] => components.map((component) => component[key]);
  return [...each('weight').slice(0, -1), ...each('mean'), ...each('sd')];
}

function pointsOf({ columns: [values], weights }: EmData): Points {
  return { values: [...values], weights: weights ? [...weights] : zeros(values.length).fill(1) };
}

/**
 * `k` normal components, for the engine; `GaussianMixture` is the faster way to the same maximum. Parameters: every
 * weight but the last, the means, the sds. Rows: (value). Statistics: each component's Σr, then its Σr·u, then its
 * Σr·u², with r its responsibility and u the distance from its starting mean.
 */
export function gaussianMixtureModel(k = 2): EmModel {
  checkCount('the number of components', k);
  return {
    names: [...numbered('weight', k - 1), ...numbered('mean', k), ...numbered('sd', k)],
    fields: ['value'],
    statistics: 3 * k,
    starts(sample) {
      const starts = mixtureStarts(pointsOf(sample), k);
      return starts.length > 0 ? starts.map(paramsOf) : TOO_FEW_VALUES;
    },
    expect(params, sample, sums, { anchor }) {
      const components = componentsOf(params);
      if (!components.every(({ weight, sd }) => weight > 0 && sd > 0)) return NaN;
      const { moments, logLikelihood } = eStep(pointsOf(sample), components, 2);
      components.forEach(({ mean, sd }, j) => {
        const own = [0, 1, 2].map((power) => moments[power * k + j] * sd ** power);
        shiftPowerSums(own, anchor[k - 1 + j] - mean).forEach((sum, power) => (sums[power * k + j] += sum));
      });
      return logLikelihood;
    },
    maximise(moments, { anchor }) {
      const origins = componentsOf(anchor).map((component) => ({ ...component, sd: 1 }));
      const components = mStep({ components: origins, width: 3, moments });
      return isFailure(components) ? components : paramsOf(components);
    },
    score(params, sums, { anchor }) {
      const slopes = componentsOf(params).map(({ mean, sd }, j) => {
        const anchored = [sums[j], sums[k + j], sums[2 * k + j]];
        const [mass, first, second] = shiftPowerSums(anchored, mean - anchor[k - 1 + j]);
        return { mean: first / sd ** 2, sd: (second / sd ** 2 - mass) / sd };
      });
      const weights = weightScore(params.slice(0, k - 1), sums);
      return [...weights, ...slopes.map(({ mean }) => mean), ...slopes.map(({ sd }) => sd)];
    },
  };
}
