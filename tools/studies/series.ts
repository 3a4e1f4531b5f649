import { type ReadSettings, readTicks } from '@driftline/files';
import { dataFile } from '@driftline/testing/data';

export interface Series {
  name: string;
  times: number[];
  rates: number[];
}

/** Each rate series in a file of the real data: by default, its weekday fixings. */
export async function seriesIn(file: string, settings: ReadSettings = {}): Promise<Series[]> {
  const bySymbol = new Map<string, Series>();
  for await (const { ticks } of readTicks([dataFile(file)], { weekdays: true, ...settings })) {
    for (const { symbol, time, rate } of ticks) {
      const series = bySymbol.get(symbol) ?? { name: symbol, times: [], rates: [] };
      bySymbol.set(symbol, series);
      series.times.push(time);
      series.rates.push(rate);
    }
  }
  return [...bySymbol.values()];
}
