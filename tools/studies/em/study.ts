// Simulations that check the EM estimators against a known truth.
import { percent, type Table } from '../report.ts';
import { seeds, type Summary } from '../summary.ts';
import { floorStudy } from './floor.ts';
import { missingStudy } from './missing.ts';
import { distancesFromBatch, errorAfterChange, methods, truths } from './online.ts';

const imputations = ['mean score', 'hot deck'] as const;
const meanOf = ({ mean, error }: Summary): string => `${mean.toFixed(3)} ± ${error.toFixed(3)}`;

export function onlineStudy(): Record<string, Table> {
  const distances = Object.entries(truths).map(([name, truth]) => {
    const runs = seeds(10).map((seed) => distancesFromBatch(truth, 100_000, seed));
    return [name, ...methods.map((method) => Math.max(...runs.map((run) => run[method])).toPrecision(2))];
  });
  const errors = [undefined, 2000].map((halfLife) => {
    const runs = methods.map((method) =>
      seeds(10).map((seed) => errorAfterChange(method, 100_000, seed, halfLife)),
    );
    return [halfLife ?? 'none', ...runs.map((run) => Math.max(...run).toFixed(2))];
  });
  return {
    'One pass over 100,000 rows: the worst distance from the batch maximum in ten seeds, in standard errors.':
      [['components', ...methods], ...distances],
    'The mixture changes after 50,000 rows: the worst final error in ten seeds.': [
      ['half-life', ...methods],
      ...errors,
    ],
  };
}

export function flooredStudy(): Record<string, Table> {
  const title = 'A shadow rate with σ = 1, under the floor a third of the time: means of 300 daily paths.';
  const heads = ['unfloored β', 'plain β', '`floor` β', 'plain σ', '`floor` σ', 'coverage of α, β, σ'];
  const rows = [
    { beta: 2, years: 100 },
    { beta: 2, years: 20 },
    { beta: 0.5, years: 40 },
  ].map(({ beta, years }) => {
    const { shadow, plain, floor, censoredShare, coverage } = floorStudy(
      { beta, years, stepsPerYear: 252 },
      300,
    );
    const means = [shadow.beta, plain.beta, floor.beta, plain.sigma, floor.sigma].map(meanOf);
    return [beta, years, percent(censoredShare), ...means, Object.values(coverage).map(percent).join(', ')];
  });
  return { [title]: [['β', 'years', 'at the floor', ...heads], ...rows] };
}

export function incompleteStudy(): Record<string, Table> {
  const title = 'The covariate x is missing depending on the outcome: means of 1,000 samples of 1,000 rows.';
  const header = [
    'model',
    'term',
    'truth',
    'complete cases',
    ...imputations.flatMap((name) => [name, 'coverage']),
  ];
  const rows = (['linear', 'logistic'] as const).flatMap((family) => {
    const setting = { family, rows: 1000, complete: family === 'linear' ? 0 : 1 };
    const results = imputations.map((method) => missingStudy(method, setting, 1000).coefficients);
    return results[0].map(({ truth, completeCases }, index) => {
      const cells = results.flatMap((each) => [meanOf(each[index].estimates), percent(each[index].coverage)]);
      return [family, ['intercept', 'x', 'z'][index], truth, meanOf(completeCases), ...cells];
    });
  });
  return { [title]: [header, ...rows] };
}

export function biasStudy(): Record<string, Table> {
  const title = "Bias of x's linear slope, in its standard deviations: 100 samples of 4,000 rows.";
  const heads = imputations.flatMap((name) => [`${name} bias`, 'own estimate', 'noted']);
  const wider = [5, 100, 400, 1000].map((donors) => ({ complete: 0, donors }));
  const deeper = [1, 3, 7].map((complete) => ({ complete, donors: 5 }));
  const rows = [...wider, ...deeper].map((strata) => {
    const cells = imputations.flatMap((method) => {
      const { coefficients, noted } = missingStudy(method, { family: 'linear', rows: 4000, ...strata }, 100);
      const { truth, estimates, estimatedBias } = coefficients[1];
      const shifts = [estimates.mean - truth, estimatedBias].map((shift) => shift / estimates.sd);
      return [...shifts.map((shift) => shift.toFixed(2)), percent(noted)];
    });
    return [strata.complete + 1, strata.donors, ...cells];
  });
  return { [title]: [['dimensions', 'donors', ...heads], ...rows] };
}
