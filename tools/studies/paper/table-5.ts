import { paperBandwidth } from '@driftline/kernel';
import { estimateRates } from '@driftline/rates';
import type { Table } from '../report.ts';
import { fedFunds, STATED_START, TRUE_START } from './sample.ts';

/** The sample's descriptive statistics and bandwidth: its name, its size, then the paper's columns. */
export function describeSample(from: string): string[] {
  const rates = fedFunds(from);
  const { mean, median, min, max, sd, skewness, excessKurtosis } = estimateRates(rates).level;
  const figures = [mean, median, max - min, sd && sd ** 2, sd, excessKurtosis, skewness];
  const bandwidth = paperBandwidth(rates.length).toFixed(7);
  return [
    `ours, from ${from}`,
    `${rates.length}`,
    ...figures.map((figure) => figure?.toFixed(2) ?? 'none'),
    bandwidth,
  ];
}

export const PRINTED = ['5.29', '5.34', '3.73', '0.14', '0.37', '3.76', '0.40', '0.0369727'];

export function table5(): Table {
  return [
    ['source', 'days', 'mean', 'median', 'range', 'variance', 'sd', 'kurtosis', 'skewness', 'bandwidth'],
    ['printed', '', ...PRINTED],
    ...[TRUE_START, STATED_START].map(describeSample),
  ];
}
