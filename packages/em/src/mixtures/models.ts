import { zeros } from '@driftline/numerics';
import { checkCount, type EmModel, type Sample } from '../engine/model.ts';
import { type Component, evaluate, POWERS } from './likelihood.ts';
import type { Points } from './log-bins.ts';
import { COLLAPSED, mixtureStarts, TOO_FEW_VALUES } from './starts.ts';

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const numbered = (name: string, count: number): string[] => zeros(count).map((_, j) => `${name}${j + 1}`);

/** The last weight is no parameter: it is what the others leave. */
const allWeights = (free: number[]): number[] => [...free, 1 - sum(free)];

/** The score of the free weights, from each component's expected count. */
function weightScore(free: number[], counts: number[]): number[] {
  const last = counts[free.length] / (1 - sum(free));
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
        const total = sum(parts);
        const weight = weights ? weights[row] : 1;
        parts.forEach((part, j) => (counts[j] += (weight * part) / total));
        logLikelihood += weight * Math.log(total);
      });
      return logLikelihood;
    },
    maximise: (counts) => counts.slice(0, -1).map((count) => count / sum(counts)),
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

function pointsOf({ columns: [values], weights }: Sample): Points {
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
      const { moments, logLikelihood } = evaluate(pointsOf(sample), components, 2);
      components.forEach(({ mean, sd }, j) => {
        const [mass, first, second] = moments.subarray(j * POWERS);
        const shift = mean - anchor[k - 1 + j];
        sums[j] += mass;
        sums[k + j] += sd * first + shift * mass;
        sums[2 * k + j] += sd * sd * second + shift * (2 * sd * first + shift * mass);
      });
      return logLikelihood;
    },
    maximise(sums, { anchor }) {
      const total = sum(sums.slice(0, k));
      const components: Component[] = [];
      for (let j = 0; j < k; j++) {
        const [shift, square] = [sums[k + j] / sums[j], sums[2 * k + j] / sums[j]];
        const variance = square - shift * shift;
        const mean = anchor[k - 1 + j] + shift;
        if (!(variance > 1e-10 * square + 1e-24 * mean * mean && sums[j] > 1e-12 * total)) return COLLAPSED;
        components.push({ weight: sums[j] / total, mean, sd: Math.sqrt(variance) });
      }
      return paramsOf(components);
    },
    score(params, sums, { anchor }) {
      const slopes = componentsOf(params).map(({ mean, sd }, j) => {
        const shift = mean - anchor[k - 1 + j];
        const squares = sums[2 * k + j] - shift * (2 * sums[k + j] - shift * sums[j]);
        return { mean: (sums[k + j] - shift * sums[j]) / sd ** 2, sd: (squares / sd ** 2 - sums[j]) / sd };
      });
      const weights = weightScore(params.slice(0, k - 1), sums);
      return [...weights, ...slopes.map(({ mean }) => mean), ...slopes.map(({ sd }) => sd)];
    },
  };
}
