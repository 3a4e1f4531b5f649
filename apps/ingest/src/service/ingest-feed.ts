import { lengthOf } from '@driftline/core';
import type { ReadSettings } from '@driftline/files';
import { drive, estimate, type EstimateBatch, type PipelineConfig, PipelineState } from '@driftline/pipeline';
import type { Estimate } from '@driftline/rates/record';
import type { TickBatch } from '@driftline/schema';
import { pipe, tap } from 'rxjs';
import type { HttpOptions } from '../http/options.ts';
import { estimateWriter, type Format } from '../output/estimate-writer.ts';
import { RejectLog } from '../output/reject-log.ts';
import { configOptions, fileSources, RunLog, runRecord } from '../run-log.ts';
import type { StoreOptions } from '../store/options.ts';
import { openOutlet } from '../store/outlet.ts';
import type { FeedOptions } from './feed-options.ts';
import { HistoryAlerts } from './history-alerts.ts';
import { readSources } from './sources.ts';
import { stopSignal } from './stop-signal.ts';

type Options = ReadSettings &
  FeedOptions &
  StoreOptions &
  HttpOptions & { history: string[]; format?: Format; rejects?: string };

/**
 * A live feed to standard output, with no broker. History runs through the same pipeline first, and gives one estimate
 * for each symbol at its end, or all from `--emit-from` on. Its alerts are no news, and are left out.
 */
export async function ingestFeed(
  config: PipelineConfig,
  feed: string,
  options: Options,
  given: Record<string, unknown>,
): Promise<void> {
  const signal = stopSignal();
  const labels = new Map<string, string>();
  const onLabel = (symbol: string, label: string): unknown => labels.set(symbol, label);
  const hooks = { signal, covariates: config.covariates, onLabel };
  let isWarming = true;
  const state = new PipelineState(config);
  const endWarmUp = state.warmUp();
  let trouble: string | undefined;
  const rejectLog = new RejectLog(options.rejects);
  const name = URL.parse(feed)?.origin ?? 'standard input';
  const sources = [...fileSources(options.history), { kind: 'feed', name } as const];
  const log = new RunLog(runRecord('ingest', sources, given), rejectLog);
  const outlet = await openOutlet(options, {
    isFeed: true,
    periodOf(symbol) {
      const { every } = config.forSymbol(symbol).settings;
      return typeof every === 'object' ? lengthOf(every) : 0;
    },
    labels,
    run: () => log.record(),
    optionsOf: (estimate) => configOptions(config, given, estimate),
    phase: () => (isWarming ? 'reading' : 'live'),
    trouble: () => trouble && `the feed is away: ${trouble}`,
  });
  if (outlet?.url) console.error(`Serving the estimates at ${outlet.url}`);
  if (outlet?.url && options.history.length > 0 && !config.common.settings.emitFrom)
    console.error("Its charts start at the history's end; --emit-from DATE adds the estimates before that.");
  const write = estimateWriter(options.format, config);
  const oldAlerts = new HistoryAlerts();

  async function publish(made: Estimate[]): Promise<void> {
    if (made.length === 0) return;
    const estimates = made.map((each) => oldAlerts.without(each, isWarming ? 'history' : 'feed'));
    outlet?.publish(estimates);
    await write(estimates);
  }

  async function* source(): AsyncGenerator<TickBatch> {
    if (options.history.length > 0) yield* readSources(options.history, options, hooks);
    await publish(endWarmUp());
    isWarming = false;
    // The options that pick from and describe history's files say nothing of the feed.
    const { subscribe, map, timeUnit, symbol } = options;
    const own = options.history.length > 0 ? { subscribe, map, timeUnit, symbol } : options;
    if (!signal.aborted)
      yield* readSources([feed], own, { ...hooks, live: true, onTrouble: (cause) => (trouble = cause) });
  }

  const pipeline = pipe(
    tap((batch: TickBatch) => {
      log.count(batch);
      oldAlerts.read(batch.ticks, isWarming ? 'history' : 'feed');
    }),
    estimate(state),
  );
  const sink = ({ estimates, rejects }: EstimateBatch): Promise<void> => {
    rejectLog.add(rejects);
    return publish(estimates);
  };
  // Being stopped is not the end of the input, so nothing is flushed.
  await drive(source(), pipeline, sink, { isFinished: () => !signal.aborted });

  await outlet?.close();
  console.error(rejectLog.summary(log.read));
}
