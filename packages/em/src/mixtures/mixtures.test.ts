import { normalDensity, normalQuantile, seededRandom } from '@driftline/core';
import { describeContract, expectFigures } from '@driftline/core/contract-suite';
import { describe, expect, it } from 'vitest';
import * as em from '../index.ts';

const figuresOf = (components) => components?.flatMap(({ weight, mean, sd }) => [weight, mean, sd]) ?? null;
const rowsOf = (values: number[]) => ({ values, weights: values.map(() => 1) });

describeContract('LogBins', {
  create: () => new em.LogBins({ most: 40 }),
  sample: ({ normal }) => Array.from({ length: 300 }, (): [number] => [Math.round(50 * normal() ** 3) / 100]),
  figures: ({ values, weights }) => meanPowers(values, weights),
  batch: (rows, weights) => meanPowers(rows.flat(), weights),
});

function meanPowers(values: number[], weights: number[]) {
  const [total, ...sums] = [0, 1, 2, 3].map((p) =>
    values.reduce((sum, x, at) => sum + weights[at] * x ** p, 0),
  );
  return total > 0 ? sums.map((sum) => sum / total) : null;
}

describeContract('GaussianMixture', {
  create: () => new em.GaussianMixture(),
  sample: ({ normal }) => Array.from({ length: 600 }, (_, row): [number] => [normal() + (row % 3 ? 4 : -1)]),
  figures: ({ components }) => figuresOf(components),
  batch: (rows, weights) => {
    const { params } = em.fitEm(em.gaussianMixtureModel(2), { columns: [rows.flat()], weights });
    return figuresOf(em.componentsOf(params!));
  },
  offset: { shift: ([x], by): [number] => [x + by], unchanged: [0, 2, 3, 5] },
  tolerance: 2e-5,
  stride: 100,
});

describe('GaussianMixture', () => {
  const { normal } = seededRandom(3);
  const values = Float64Array.from({ length: 500 }, (_, row) => (row % 2 ? normal() : 3 + 2 * normal()));

  it('has the standard errors that differencing the score gives', () => {
    const mixture = new em.GaussianMixture();
    mixture.updateBatch([values]);
    const [a, b] = mixture.read().components!;
    const { standardErrors } = em.fitEm(em.gaussianMixtureModel(2), { columns: [values] });
    expectFigures([a.weightSe, a.meanSe, b.meanSe, a.sdSe, b.sdSe], standardErrors, 1e-4);
  });

  it('holds no more state after many rows', () => {
    const mixture = new em.GaussianMixture();
    mixture.updateBatch([new Float64Array(200_000).map(normal)]);
    expect(mixture.snapshot().cells.length).toBeLessThanOrEqual(5 * 256);
  });

  it.each([
    [Array(100).fill(5), 'too few distinct'],
    [[...Array(50).fill(0), -0.25, 0.25, 0.5], 'collapsed'],
    [[...values, 1e7], 'collapsed'],
  ])('gives null and the reason where the likelihood is unbounded (%#)', (rows, reason) => {
    const mixture = new em.GaussianMixture();
    mixture.updateBatch([Float64Array.from(rows)]);
    expect(mixture.read()).toMatchObject({ components: null, note: expect.stringContaining(reason) });
  });
});

describe('fitScaleMixture', () => {
  it.each([[[1]], [[1, 1, 5]], [[1, 1, 1, 1, 1, 4, 4, 20]]])(
    'finds the scales %j, on bins as on rows',
    (scales) => {
      const { normal } = seededRandom(4);
      const values = Array.from({ length: 20_000 }, (_, row) => scales[row % scales.length] * normal());
      const bins = new em.LogBins();
      bins.updateBatch([Float64Array.from(values)]);
      const [binned, exact] = [bins.magnitudes().read(), rowsOf(values)].map((points) =>
        em.fitScaleMixture(points)!,
      );
      expect(binned.components).toHaveLength(new Set(scales).size);
      [...new Set(scales)].forEach((scale, j) => {
        const { sd, sdSe } = exact.components[j];
        expect(Math.abs(sd - scale)).toBeLessThan(3 * sdSe!);
        expect(Math.abs(binned.components[j].sd - sd)).toBeLessThan(0.02 * sdSe!);
      });
    },
  );

  it('splits the component that gains most, among more scales than it may fit', () => {
    const sizes = (count, sd) =>
      Array.from({ length: count }, (_, row) => sd * normalQuantile(0.5 + (row + 0.5) / count / 2));
    const values = [...sizes(40, 1), ...sizes(100, 100), ...sizes(100, 10_000), ...sizes(10, 50_000)];
    // The two narrow scales as they are, and the two wide ones pooled.
    const density = (x) =>
      0.16 * normalDensity(x) +
      (0.4 / 100) * normalDensity(x / 100) +
      (0.44 / 17_800) * normalDensity(x / 17_800);
    const known = values.reduce((sum, x) => sum + Math.log(density(x)), 0);
    expect(em.fitScaleMixture(rowsOf(values))!.logLikelihood).toBeGreaterThan(known);
  });

  it('refuses zeros, on which a component would collapse', () => {
    expect(() => em.fitScaleMixture(rowsOf([0, 1]))).toThrow(RangeError);
  });
});
