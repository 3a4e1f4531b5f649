import { readTicks } from '@driftline/files';
import type { Tick } from '@driftline/schema';
import { dataFile } from '@driftline/testing/data';

export interface Series {
  name: string;
  years: number[];
  rates: number[];
}

/** The weekday fixings of each rate series in a file of the real data, or of the named columns. */
export async function seriesIn(file: string, column?: string[]): Promise<Series[]> {
  const bySymbol = new Map<string, Tick[]>();
  for await (const { ticks } of readTicks([dataFile(file)], { weekdays: true, column })) {
    for (const tick of ticks) {
      if (!bySymbol.has(tick.symbol)) bySymbol.set(tick.symbol, []);
      bySymbol.get(tick.symbol)?.push(tick);
    }
  }
  return [...bySymbol].map(([name, ticks]) => ({
    name,
    years: ticks.map(({ time }) => new Date(time).getUTCFullYear()),
    rates: ticks.map(({ rate }) => rate),
  }));
}
