import { DAY } from '@driftline/core';
import { hasData } from '@driftline/testing/data';
import { describe, expect, it } from 'vitest';
import { seriesIn } from '../series.ts';
import { estimateTicks } from './feed.ts';
import { textbookVol } from './textbook.ts';

/** The day after the last cut. */
const FLOORS = [
  ['fred-dff.csv', '2008-12-17'],
  ['fred-dff.csv', '2020-03-27'],
  ['fred-dtb3.csv', '2008-12-17'],
  ['fred-dtb3.csv', '2020-03-27'],
  ['boc-corra.csv', '2009-04-22', 'AVG.INTWO'],
  ['boc-corra.csv', '2020-03-30', 'AVG.INTWO'],
];

describe.skipIf(!hasData)('real rates at a floor', () => {
  it.each(FLOORS)('have about the vol of their quiet days: %s from %s', async (file, date, ...column) => {
    const [{ times, rates }] = await seriesIn(file, column.length ? { column } : {});
    const [first, arrival] = [-4 * 365, 0].map((days) =>
      times.findIndex((time) => time >= Date.parse(date) + days * DAY),
    );
    for (const days of [60, 90, 180]) {
      const end = times.findIndex((time) => time > Date.parse(date) + days * DAY);
      const ticks = rates
        .slice(first, end)
        .map((rate, at) => ({ symbol: 'RATE', time: times[first + at], rate }));
      const { vol } = estimateTicks(ticks, { only: 'current' }).current;
      const ratio = vol.value / textbookVol(rates.slice(arrival, end), 252).value;
      expect(Math.abs(Math.log2(ratio)), `after ${days} days`).toBeLessThan(1);
    }
  });

  it.each([
    ['fred-dff.csv', 0.1],
    ['fred-dtb3.csv', 0.05],
  ])('get intervals from --floor as wide as the clustering of %s needs', async (file, floor) => {
    const [{ times, rates }] = await seriesIn(file);
    const [from, to] = ['2007-01-01', '2022-01-01'].map((date) =>
      times.findIndex((time) => time >= Date.parse(date)),
    );
    const ticks = rates.slice(from, to).map((rate, at) => ({ symbol: 'RATE', time: times[from + at], rate }));
    const estimate = estimateTicks(ticks, { floor, only: 'floor,vol' });
    const width = ({ low, high }) => Math.log(high / low);
    expect(estimate.floor.censoredShare).toBeGreaterThan(0.1);
    expect(width(estimate.floor.vol) / width(estimate.vol)).toBeGreaterThan(0.75);
    expect(estimate.floor.beta.low).toBeGreaterThanOrEqual(0);
  });
});
