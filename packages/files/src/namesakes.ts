import { basename } from 'node:path';
import type { RateFile } from './rate-file.ts';
import { named } from './table/names.ts';

/**
 * Two files that each call their column "rate" or "10Y" may be parts of one series, or two series. They are two if they mostly
 * disagree where their times meet. Gives, for each file, the new names of such symbols: those of the files.
 */
export function renameNamesakes(files: RateFile[]): Map<string, string>[] {
  const clashing = clashingSymbols(files);
  const stems = files.map(({ input }) => basename(input.path).replace(/(?:\.[a-z]+){1,2}$/i, ''));
  const labels = new Set(stems).size === files.length ? stems : files.map(({ input }) => input.path);
  return labels.map(
    (label, at) =>
      new Map(
        clashing
          .filter((symbol) => files[at].survey.symbols.has(symbol))
          .map((symbol) => [
            symbol,
            clashing.length === 1 && named('generic', symbol) ? label : `${label} ${symbol}`,
          ]),
      ),
  );
}

/** The symbols, named only by wide tables, on which the files' first rows mostly disagree. */
function clashingSymbols(files: RateFile[]): string[] {
  const holders = new Map<string, number>();
  for (const { survey, layout } of files) {
    const isWide = layout?.symbolColumns.length === 0;
    for (const symbol of survey.symbols)
      holders.set(symbol, isWide ? (holders.get(symbol) ?? 0) + 1 : -Infinity);
  }
  /** For each shared symbol, its rates in the files so far, and its disagreements less its agreements. */
  const shared = new Map(
    [...holders].flatMap(([symbol, count]) =>
      count > 1 ? [[symbol, { rates: new Map<number, number>(), balance: 0 }]] : [],
    ),
  );
  for (const { head } of shared.size > 0 ? files : []) {
    const ticks = head.flatMap((batch) => batch.ticks);
    for (const { symbol, time, rate } of ticks) {
      const series = shared.get(symbol);
      if (series?.rates.has(time)) series.balance += series.rates.get(time) === rate ? -1 : 1;
    }
    for (const { symbol, time, rate } of ticks) shared.get(symbol)?.rates.set(time, rate);
  }
  return [...shared].flatMap(([symbol, { balance }]) => (balance > 1 ? symbol : []));
}
