import { type Edges, paperBandwidth } from '@driftline/kernel';
import { fredSeries } from '@driftline/testing/data';

/** The effective Fed funds rate, in percent, on the weekdays from a date to the paper's last. */
export function fedFunds(from: string): number[] {
  const { dates, rates } = fredSeries('fred-dff.csv', from, '1999-08-25');
  return rates.filter((_, day) => new Date(dates[day]).getUTCDay() % 6 !== 0);
}

/** The paper names the first date. Its figures come from the second. */
export const [STATED_START, TRUE_START] = ['1990-01-01', '1996-01-01'];

export interface Reading {
  name: string;
  /** In percent. */
  bandwidth: number;
  edges: Edges;
}

/**
 * The paper gives its bandwidth without a unit, and has rates in percent in one table and as decimals in another, so
 * both readings are run. It names no edge either: the sample's lowest and highest rates stand in.
 */
export function readingsOf(rates: number[]): Reading[] {
  const bandwidth = paperBandwidth(rates.length);
  const edges = { lower: Math.min(...rates), upper: Math.max(...rates) };
  return [
    { name: 'h on decimals (3.70 points)', bandwidth: 100 * bandwidth, edges },
    { name: 'h on percent (0.037 points)', bandwidth, edges },
  ];
}
