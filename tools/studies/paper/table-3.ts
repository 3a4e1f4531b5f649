import { fitModel, KernelGmm, laggedColumns, simulate } from '@driftline/rates';
import type { Figure } from '@driftline/schema';
import type { Table } from '../report.ts';
import { summarise } from '../summary.ts';

const TRUTH = { alpha: 0.05, beta: 1.25, sigma: 0.064, gamma: 0.75 };
const [SAMPLES, LENGTH] = [100, 1000];

type Fit = (rates: Float64Array, stepsPerYear: number) => { alpha?: Figure | null; beta?: Figure | null };

function parametric(model: 'vasicek' | 'cir'): Fit {
  return (rates, stepsPerYear) => {
    const fit = fitModel(rates, { model, stepsPerYear, gmm: 'iterated' });
    return fit.ok ? fit.params : {};
  };
}

const kernelWeighted: Fit = (rates, stepsPerYear) => {
  const estimator = new KernelGmm({ kernel: 'paper', stepsPerYear, points: [] });
  estimator.updateBatch(laggedColumns(rates));
  const fit = estimator.read()?.fit;
  return fit?.ok ? fit : {};
};

const ROWS = [
  { name: 'Vasicek', fit: parametric('vasicek'), printed: ['0.083 (0.041)', '1.017 (1.184)'] },
  { name: 'CIR', fit: parametric('cir'), printed: ['0.076 (0.058)', '1.003 (1.547)'] },
  { name: 'kernel-weighted', fit: kernelWeighted, printed: ['0.056 (0.033)', '1.145 (1.009)'] },
];

function meanAndSd(values: number[], digits: number): string {
  const { mean, sd } = summarise(values);
  return `${mean.toFixed(digits)} (${sd.toFixed(digits)})`;
}

/** The simulation. The paper does not give its step, so this runs three. */
export function table3(): Record<string, Table> {
  const ours = Object.entries({ daily: 252, weekly: 52, monthly: 12 }).map(([step, stepsPerYear]) => {
    const paths = Array.from({ length: SAMPLES }, (_, seed) =>
      simulate({ model: 'ckls', params: TRUTH, start: TRUTH.alpha, length: LENGTH, stepsPerYear, seed }),
    );
    return { step, stepsPerYear, paths };
  });
  const rows = ROWS.flatMap(({ name, fit, printed }) => [
    [name, 'printed', ...printed, `${SAMPLES}`],
    ...ours.map(({ step, stepsPerYear, paths }) => {
      const fits = paths
        .map((rates) => fit(rates, stepsPerYear))
        .flatMap(({ alpha, beta }) => (alpha && beta ? [[alpha.value, beta.value]] : []));
      const [alphas, betas] = [0, 1].map((param) => fits.map((values) => values[param]));
      return ['', `ours, ${step}`, meanAndSd(alphas, 4), meanAndSd(betas, 3), `${fits.length}`];
    }),
  ]);
  const title = `Table 3: mean (sd) over ${SAMPLES} CKLS paths of ${LENGTH} steps, with α 0.05 and β 1.25`;
  return { [title]: [['estimator', 'source', 'α', 'β', 'fits'], ...rows] };
}
