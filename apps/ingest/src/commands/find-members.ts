import { type readOptions, readTicks } from '@driftline/files';
import { askedBaskets, type KnownSeries } from '@driftline/pipeline';
import type { Invocation } from '../command.ts';
import { totalSize } from './total-size.ts';

/**
 * The files' series, read until every basket's members are among them: to the end if one is misspelt, or a basket has
 * them all. Undefined without baskets, or if an input is a stream, which cannot be read twice.
 */
export async function findMembers({
  args: paths,
  options,
  pipeline,
}: Invocation<typeof readOptions>): Promise<KnownSeries | undefined> {
  const asked = askedBaskets(pipeline);
  if (asked.length === 0 || (await totalSize(paths)) === undefined) return undefined;

  const labels = new Map<string, string>();
  const series = new Map<string, { first: number; label?: string }>();
  /** In the order of the files' columns, which is not that of their first rates. */
  const columns: string[] = [];
  const hooks = {
    onLabel: (symbol: string, label: string) => labels.set(symbol, label),
    onSeries: (symbols: string[]) => symbols.forEach((symbol) => columns.push(symbol)),
  };
  for await (const { ticks } of readTicks(paths, options, hooks)) {
    for (const { symbol, time } of ticks)
      if (!series.has(symbol)) series.set(symbol, { first: time, label: labels.get(symbol) });
    if (asked.every(({ members }) => members?.every((member) => series.has(member)))) break;
  }
  return new Map(
    [...new Set([...columns, ...series.keys()])].flatMap((symbol) => {
      const found = series.get(symbol);
      return found ? [[symbol, found] as const] : [];
    }),
  );
}
