// Does each model recover itself, does J keep its level, and does GMM gain on single moments?
import { modelNames } from '@driftline/rates';
import { percent, type Table } from '../report.ts';
import { compareEstimators, populations } from './efficiency.ts';
import { recover } from './recovery.ts';

export function recoveryStudy(): Record<string, Table> {
  const header = ['model', 'fitted', 'J rejects', 'parameter: truth → median (coverage of its 95% interval)'];
  const rows = modelNames.map((model) => {
    const { fitted, rejected, params } = recover(model, { paths: 1000, years: 100, gmm: 'iterated' });
    const recovered = params.map(
      ({ name, truth, median, coverage }) =>
        `${name} ${+truth.toPrecision(3)} → ${median.toPrecision(3)} (${percent(coverage)})`,
    );
    return [model, percent(fitted), rejected === null ? 'untested' : percent(rejected), recovered.join(', ')];
  });
  return { '1000 daily paths of 100 years from each model': [header, ...rows] };
}

export function efficiencyStudy(): Record<string, Table> {
  const title = 'Mean θ and variance θ²: n × mean squared error (theory), 2000 samples of 5000';
  const rows = Object.entries(populations).map(([name, { draw, theory }]) => {
    const errors = compareEstimators(draw, { samples: 2000, size: 5000 });
    const estimators = ['mean', 'square', 'gmm'] as const;
    return [name, ...estimators.map((key) => `${errors[key].toFixed(3)} (${theory[key].toFixed(3)})`)];
  });
  return { [title]: [['population', 'first moment', 'second moment', 'GMM'], ...rows] };
}
