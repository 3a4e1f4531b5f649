import { beforeAll, describe, expect, it } from 'vitest';
import { hasData } from '@driftline/testing/data';
import { forecastDays } from './forecasts.ts';
import { leaves, lossOf, type ScoredDay, share } from './scores.ts';
import { marketSeries, type Series } from './series.ts';

describe.skipIf(!hasData)('the forecast on CORRA', () => {
  let corra: Series;
  let days: ScoredDay[];
  beforeAll(async () => {
    corra = (await marketSeries()).find(({ name }) => name === 'CORRA')!;
    days = forecastDays(corra) as ScoredDay[];
  }, 60_000);

  it('has a lower quantile loss than the EWMA, and a range that is left on about 2% of days', () => {
    const ours = ({ forecast }: ScoredDay) => forecast.horizons[0].moves;
    expect(lossOf(days, ours)).toBeLessThan(0.97 * lossOf(days, ({ ewma }) => ewma.quantiles));
    expect(Math.abs(share(days, (day) => leaves(ours(day), day.moves[0])) - 0.02)).toBeLessThan(0.006);
  });

  it('is the same when the series is cut short', () => {
    const cut = forecastDays({
      ...corra,
      times: corra.times.slice(0, 1600),
      rates: corra.rates.slice(0, 1600),
    });
    expect(cut.length).toBeGreaterThan(100);
    expect(cut.map(({ forecast }) => forecast)).toEqual(
      days.slice(0, cut.length).map(({ forecast }) => forecast),
    );
  });
});
