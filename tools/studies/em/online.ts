import { Rolling, seededRandom } from '@driftline/core';
import {
  type Component,
  componentsOf,
  fitMixture,
  GaussianMixture,
  gaussianMixtureModel,
  OnlineEm,
} from '@driftline/em';
import { given } from '../summary.ts';

export interface Truth {
  components: Component[];
  order: 'mean' | 'sd';
}

export const truths = {
  'two separated': {
    order: 'mean',
    components: [
      { weight: 0.35, mean: -2, sd: 1 },
      { weight: 0.65, mean: 3, sd: 1.5 },
    ],
  },
  'three in scale': {
    order: 'sd',
    components: [
      { weight: 0.7, mean: 0, sd: 1 },
      { weight: 0.25, mean: 0, sd: 3 },
      { weight: 0.05, mean: 0, sd: 10 },
    ],
  },
} satisfies Record<string, Truth>;

export const methods = ['bins', 'stepwise', 'incremental'] as const;
export type Method = (typeof methods)[number];

export function drawMixture(components: Component[], length: number, seed: number): Float64Array {
  const { uniform, normal } = seededRandom(seed);
  return new Float64Array(length).map(() => {
    let left = uniform();
    const { mean, sd } = components.find(({ weight }) => (left -= weight) < 0) ?? components[0];
    return mean + sd * normal();
  });
}

/** The components after one pass over `values`, forgetting with a half-life in rows if one is given. */
export function onePass(method: Method, values: Float64Array, truth: Truth, halfLife?: number): Component[] {
  const { order, components } = truth;
  if (method === 'bins') {
    const create = (): GaussianMixture => new GaussianMixture({ components: components.length, order });
    const rolling = new Rolling(create, halfLife ? { halfLife } : 'all');
    rolling.updateBatch([values.map((_, row) => row), values]);
    return given(rolling.read().components);
  }
  const online = new OnlineEm(gaussianMixtureModel(components.length), { mode: method, halfLife });
  online.updateBatch([values]);
  return componentsOf(given(online.read().params)).sort((a, b) => a[order] - b[order]);
}

/** For each method, its worst parameter's distance from the maximum over the unbinned rows, in standard errors. */
export function distancesFromBatch(truth: Truth, length: number, seed: number): Record<Method, number> {
  const values = drawMixture(truth.components, length, seed);
  const rows = { values: [...values], weights: [...values].fill(1) };
  const batch = given(
    fitMixture(rows, { components: truth.components.length, order: truth.order }).components,
  );
  const distance = (method: Method): number => {
    const gaps = onePass(method, values, truth).flatMap((found, j) =>
      (['weight', 'mean', 'sd'] as const).map(
        (key) => (found[key] - batch[j][key]) / given(batch[j][`${key}Se`]),
      ),
    );
    return Math.max(...gaps.map(Math.abs));
  };
  return { bins: distance('bins'), stepwise: distance('stepwise'), incremental: distance('incremental') };
}

export const afterChange: Component[] = [
  { weight: 0.7, mean: -1, sd: 0.5 },
  { weight: 0.3, mean: 5, sd: 2 },
];

/** The worst parameter's distance from the new truth, when the second half of the stream follows it. */
export function errorAfterChange(method: Method, length: number, seed: number, halfLife?: number): number {
  const truth = truths['two separated'];
  const values = drawMixture(truth.components, length, seed);
  values.set(drawMixture(afterChange, length / 2, -seed), length / 2);
  const gaps = onePass(method, values, truth, halfLife).flatMap((found, j) =>
    (['weight', 'mean', 'sd'] as const).map((key) => Math.abs(found[key] - afterChange[j][key])),
  );
  return Math.max(...gaps);
}
