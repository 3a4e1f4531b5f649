import { readEvents } from '@driftline/files';
import type { PipelineConfig } from '@driftline/pipeline';
import type { MarketEvent } from '@driftline/rates';
import { quote } from '@driftline/schema';
import type { Given } from './option-sources.ts';

const MOST_NAMED = 10;

/** The pipeline's options with each events file, common or a symbol's own, replaced by its events; and those files. */
export async function withEventsRead(given: Given): Promise<{ pipeline: Given; eventFiles: string[] }> {
  const files = new Map<string, MarketEvent[]>();
  async function read(options: Given): Promise<Given> {
    const { events: path } = options;
    if (typeof path !== 'string') return options;
    if (path && !files.has(path)) files.set(path, await readEvents(path));
    return { ...options, events: files.get(path) };
  }

  const pipeline = await read(given);
  const symbols: [string, Given][] = [];
  for (const [symbol, own] of Object.entries((given.symbols ?? {}) as Record<string, Given>))
    symbols.push([symbol, await read(own)]);
  return {
    pipeline: symbols.length > 0 ? { ...pipeline, symbols: Object.fromEntries(symbols) } : pipeline,
    eventFiles: [...files.keys()],
  };
}

/** Warns of events for a symbol that none of `series` has. One calendar may serve many files, so it is no error. */
export function warnOfUnusedEvents(config: PipelineConfig, series: string[]): void {
  const known = new Set(series.map((symbol) => symbol.toLowerCase()));
  const configs = new Set([config.common, ...series.map((symbol) => config.forSymbol(symbol))]);
  const named = new Set(
    [...configs].flatMap(({ settings }) => settings.events ?? []).flatMap(({ symbol }) => symbol ?? []),
  );
  const unknown = [...named].filter((symbol) => !known.has(symbol.toLowerCase()));
  if (unknown.length === 0) return;
  const list = (names: string[]): string =>
    names.slice(0, MOST_NAMED).map(quote).join(', ') + (names.length > MOST_NAMED ? ', …' : '');
  console.error(`--events: the rows for ${list(unknown)} were not used; the series are ${list(series)}`);
}
