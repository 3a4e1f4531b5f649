import { basename } from 'node:path';
import type { RateFile } from './rate-file.ts';
import { named } from './table/names.ts';

/**
 * Two files that each call their column "rate" or "10Y" may be parts of one series, or two series. They are two if they mostly
 * disagree where their times meet. Gives, for each file, the new names of such symbols: those of the files.
 */
export function renameNamesakes(files: RateFile[]): Map<string, string>[] {
  const holders = new Map<string, RateFile[]>();
  for (const file of files) {
    for (const symbol of file.survey.symbols) holders.set(symbol, [...(holders.get(symbol) ?? []), file]);
  }
  const clashing = [...holders]
    .filter(([symbol, sharing]) => sharing.length > 1 && sharing.every(isWide) && disagree(sharing, symbol))
    .map(([symbol]) => symbol);

  const stems = files.map(({ input }) => basename(input.path).replace(/(?:\.[a-z]+){1,2}$/i, ''));
  const labels = new Set(stems).size === files.length ? stems : files.map(({ input }) => input.path);
  return labels.map(
    (label) =>
      new Map(
        clashing.map((symbol) => [
          symbol,
          clashing.length === 1 && named('generic', symbol) ? label : `${label} ${symbol}`,
        ]),
      ),
  );
}

const isWide = ({ layout }: RateFile): boolean => layout?.symbolColumns.length === 0;

function disagree(files: RateFile[], wanted: string): boolean {
  const earlier = new Map<number, number>();
  let balance = 0;
  for (const file of files) {
    const ticks = file.head.flatMap((batch) => batch.ticks).filter(({ symbol }) => symbol === wanted);
    for (const { time, rate } of ticks) if (earlier.has(time)) balance += earlier.get(time) === rate ? -1 : 1;
    for (const { time, rate } of ticks) earlier.set(time, rate);
  }
  return balance > 1;
}
