import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { dataFile, hasData, referenceValues } from '@driftline/testing/data';
import * as em from './index.ts';

function columns(file: string, ...names: string[]) {
  const [header, ...rows] = readFileSync(dataFile(file), 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return names.map((name) => Float64Array.from(rows, (row) => Number(row[header.indexOf(name)])));
}

function expectClose(actual, expected) {
  expect(actual).toHaveLength(expected.length);
  expected.forEach((value, index) => expect(Math.abs(actual[index] - value)).toBeLessThan(1e-4));
}

describe.skipIf(!hasData)('against R, to 1e-4', () => {
  it("fits Old Faithful's waiting times, on bins and by the engine", () => {
    const { weight, mean, variance, logLikelihood } = (referenceValues() as never)['faithfulWaitingMixture'];
    const [waiting] = columns('rdatasets-faithful.csv', 'waiting');
    const mixture = new em.GaussianMixture();
    mixture.updateBatch([waiting]);
    const batch = em.fitEm(em.gaussianMixtureModel(2), { columns: [waiting] });
    for (const fit of [mixture.read(), { ...batch, components: em.componentsOf(batch.params!) }]) {
      const found = fit.components!.flatMap((each) => [each.weight, each.mean, each.sd ** 2]);
      const wanted = [0, 1].flatMap((j) => [weight[j], mean[j], variance[j]]);
      expectClose([...found, fit.logLikelihood], [...wanted, logLikelihood]);
    }
  });

  it("gives the lung data's Kaplan-Meier curve and Weibull fit", () => {
    const { kaplanMeier, weibull } = (referenceValues() as never)['lung'] as Record<
      string,
      Record<string, number[]>
    >;
    const [times, status] = columns('rdatasets-survival-lung.csv', 'time', 'status');
    const events = status.map((code) => code - 1);
    const estimator = new em.KaplanMeier();
    estimator.updateBatch([new Float64Array(times.length), times, events]);
    const found = kaplanMeier.time.map((time) => em.survivalAt(estimator.read()!, time)!);
    expectClose(
      found.map(({ survival }) => survival),
      kaplanMeier.survival,
    );
    expectClose(
      found.map(({ se }) => se),
      kaplanMeier.greenwoodSe,
    );

    const fit = em.fitEm(em.censoredWeibullModel(), { columns: [times, events] });
    expectClose([...fit.params!, fit.logLikelihood], [weibull.shape, weibull.scale, weibull.logLikelihood]);
  });

  it("gives Tobin's regression with its standard errors", () => {
    const { value, se, sigma, logLikelihood } = (referenceValues() as never)['tobin'];
    const [durable, age, quant] = columns('rdatasets-tobin.csv', 'durable', 'age', 'quant');
    const sides = durable.map((spent) => (spent > 0 ? 0 : -1));
    const fit = em.fitEm(em.censoredNormalModel(['age', 'quant']), { columns: [durable, sides, age, quant] });
    expectClose([...fit.params!, fit.logLikelihood], [...Object.values(value), sigma, logLikelihood]);
    expectClose(fit.standardErrors!.slice(0, 3), Object.values(se));
  });
});
