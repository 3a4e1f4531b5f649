import { estimateRates, type SeriesOptions } from '@driftline/rates';
import type { Figure } from '@driftline/schema';
import type { Table } from '../report.ts';
import { readingsOf } from './sample.ts';

/** The drift's parameters on Fed funds. The paper sets Δ = 1, so β is given by the day as well as by the year. */
export function table4(rates: number[]): Table {
  const row = (
    name: string,
    printed: string[],
    fit?: { alpha?: Figure | null; beta?: Figure | null } | null,
  ): string[] => [
    name,
    printed[0],
    fit?.alpha ? (fit.alpha.value / 100).toFixed(4) : 'none',
    printed[1],
    fit?.beta ? `${(fit.beta.value / 252).toFixed(3)} (${((fit.beta.se ?? NaN) / 252).toFixed(3)})` : 'none',
    fit?.beta?.value.toFixed(0) ?? 'none',
  ];
  const pinned = (name: string, printed: string[], options: SeriesOptions): string[] =>
    row(name, printed, estimateRates(rates, { kernel: 'paper', ...options }).pinnedDrift);
  const { models } = estimateRates(rates);

  return [
    ['estimator', 'printed α', 'our α', 'printed β', 'our β a day (se)', 'a year'],
    ...readingsOf(rates).flatMap(({ name, bandwidth, edges }) => [
      pinned(`boundary kernel, ${name}`, ['0.0621', '1.0014'], {
        drift: 'kernel-gmm',
        bandwidth,
        lowerEdge: edges.lower,
        upperEdge: edges.upper,
      }),
      pinned(`plain kernel, ${name}`, ['0.0989', '1.9905'], { drift: 'kernel-gmm', bandwidth }),
      pinned(`FGLS, ${name}`, ['0.0745', '0.9693'], { drift: 'fgls', bandwidth }),
    ]),
    pinned('Aït-Sahalia (OLS)', ['0.0611', '1.0388'], { drift: 'ols' }),
    row('CIR', ['0.0668', '1.1003'], models.cir?.params),
    row('Vasicek', ['0.0657', '1.0192'], models.vasicek?.params),
  ];
}
