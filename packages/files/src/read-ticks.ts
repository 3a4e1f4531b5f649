import { setMaxListeners } from 'node:events';
import { quote, type TickBatch, UsageError } from '@driftline/schema';
import { blaming, inputName, sizeOf } from './input.ts';
import { mergeByTime } from './merge-by-time.ts';
import { renameNamesakes } from './namesakes.ts';
import type { ReadHooks, ReadSettings } from './options.ts';
import { inBatches } from './order.ts';
import { RateFile } from './rate-file.ts';
import { rollFinder } from './row-tick.ts';
import { Selection } from './selection.ts';
import { listNames, lookUpColumn, noSuchColumn } from './table/names.ts';

/**
 * The ticks of rate files, merged by time; `-` is standard input. Batches are read as they are asked for, so a file
 * in time order takes the same memory at any length. An input that cannot be understood throws a UsageError.
 */
export async function* readTicks(
  paths: string[],
  settings: ReadSettings = {},
  hooks: ReadHooks = {},
): AsyncGenerator<TickBatch> {
  const reading = new AbortController();
  const signal = AbortSignal.any([reading.signal, ...(hooks.signal ? [hooks.signal] : [])]);
  setMaxListeners(0, signal);
  try {
    const files = await openAll(paths, settings, hooks, signal);
    const renames = renameNamesakes(files);
    const streams = files.map((file, index) => readFile(file, renames[index], settings, hooks));
    const findRolls = rollFinder();
    for await (const batch of streams.length === 1 ? streams[0] : mergeByTime(streams)) {
      if (settings.futures) for (const roll of findRolls(batch.ticks)) hooks.onRoll?.(roll);
      yield* inBatches(batch);
    }
    if (!hooks.live) refuseIfNothingFound(files, settings);
  } catch (error) {
    if (!hooks.signal?.aborted) throw error;
  } finally {
    reading.abort();
  }
}

async function openAll(
  paths: string[],
  settings: ReadSettings,
  hooks: ReadHooks,
  signal: AbortSignal,
): Promise<RateFile[]> {
  if (paths.indexOf('-') !== paths.lastIndexOf('-'))
    throw new UsageError('standard input can be read only once');
  if (settings.from && settings.to && settings.from.first > settings.to.last)
    throw new UsageError('--from is after --to');

  const sizes = await Promise.all(paths.map((path) => sizeOf(path).catch(blaming(path))));
  const total = sizes.reduce(
    (sum, size) => (sum === undefined || size === undefined ? undefined : sum + size),
    0,
  );
  let done = 0;
  const onBytes = (count: number): void => {
    done = Math.min(done + count, total ?? Infinity);
    hooks.onProgress?.(Math.round(done), total);
  };

  const files: RateFile[] = [];
  for (const [index, path] of paths.entries()) {
    const input = { path, size: sizes[index], signal, onBytes };
    files.push(await RateFile.open(input, settings, hooks, paths.length > 1).catch(blaming(path)));
  }
  const frames = files.flatMap(({ layout }) => layout ?? []);
  const unknown = settings.column?.find((name) =>
    frames.every(({ names, labels }) => lookUpColumn(names, name, labels) === undefined),
  );
  if (unknown !== undefined)
    throw noSuchColumn(
      frames.flatMap(({ names }) => names),
      unknown,
      '--column',
    );
  return files;
}

async function* readFile(
  file: RateFile,
  renames: Map<string, string>,
  settings: ReadSettings,
  hooks: ReadHooks,
): AsyncGenerator<TickBatch> {
  const selection = new Selection(settings);
  const renamed = (symbol: string): string => renames.get(symbol) ?? symbol;
  const symbols = (): string[] =>
    [...file.survey.symbols].filter((symbol) => selection.hasSymbol(symbol)).map(renamed);
  const labels = new Map<string, string>();
  function tellLabels(): void {
    if (labels.size === file.survey.labels.size) return;
    for (const [symbol, label] of [...file.survey.labels].slice(labels.size)) {
      labels.set(renamed(symbol), label);
      hooks.onLabel?.(renamed(symbol), label);
    }
  }
  hooks.onSeries?.(symbols());
  try {
    for await (const batch of file.batches()) {
      tellLabels();
      if (!file.hasOnlyDates) hooks.onClockTimes?.();
      if (renames.size > 0) for (const tick of batch.ticks) tick.symbol = renamed(tick.symbol);
      yield batch;
    }
  } catch (error) {
    blaming(file.input.path)(error);
  }
  if (!file.isEmpty)
    hooks.onUnderstood?.(`${inputName(file.input.path)}: ${file.summary(symbols(), labels)}`);
}

function refuseIfNothingFound(files: RateFile[], { symbol = [], from, to, weekdays }: ReadSettings): void {
  const where = files.map(({ input }) => inputName(input.path)).join(', ');
  const present = [...new Set(files.flatMap(({ survey }) => [...survey.symbols]))];
  const known = new Set(present.map((name) => name.toLowerCase()));
  const unknown = symbol.find((name) => !known.has(name.toLowerCase()));
  if (unknown !== undefined && present.length > 0) {
    throw new UsageError(`${where}: no symbol ${quote(unknown)}; the symbols are ${listNames(present, 20)}`);
  }
  if (files.every((file) => file.isEmpty)) {
    const filters = [from && '--from', to && '--to', weekdays && '--weekdays'].filter(Boolean);
    throw new UsageError(
      `${where}: ${filters.length > 0 ? `no rates are left by ${filters.join(' and ')}` : 'every rate is missing'}`,
    );
  }
}
