import type { ReadSettings } from '@driftline/files';
import { drive, estimate, type EstimateBatch, type PipelineConfig, PipelineState } from '@driftline/pipeline';
import type { Estimate } from '@driftline/rates/record';
import type { TickBatch } from '@driftline/schema';
import { pipe, tap } from 'rxjs';
import type { HttpOptions } from '../http/options.ts';
import { estimateWriter, type Format } from '../output/estimate-writer.ts';
import { RejectLog } from '../output/reject-log.ts';
import type { FeedOptions } from './feed-options.ts';
import { HistoryAlerts } from './history-alerts.ts';
import { readSources } from './sources.ts';
import { stopSignal } from './stop-signal.ts';

type Options = ReadSettings &
  FeedOptions &
  HttpOptions & { history: string[]; format?: Format; rejects?: string };

/**
 * A live feed to standard output, with no broker. History runs through the same pipeline first, and of its estimates
 * only each symbol's latest is printed. Its alerts are no news, and are left out.
 */
export async function ingestFeed(config: PipelineConfig, feed: string, options: Options): Promise<void> {
  const signal = stopSignal();
  const hooks = { signal, covariates: config.covariates };
  let warm: Map<string, Estimate> | undefined = new Map();
  const server =
    options.port === undefined
      ? undefined
      : await (
          await import('../http/estimate-server.ts')
        ).serveEstimates(options, { catchingUp: () => warm !== undefined });
  if (server) console.error(`Serving the estimates at ${server.url}`);
  const write = estimateWriter(options.format, config);
  const rejectLog = new RejectLog(options.rejects);
  const oldAlerts = new HistoryAlerts();
  let read = 0;

  async function* source(): AsyncGenerator<TickBatch> {
    if (options.history.length > 0) yield* readSources(options.history, options, hooks);
    await write([...(warm?.values() ?? [])]);
    warm = undefined;
    // The options that pick from and describe history's files say nothing of the feed.
    const { subscribe, map, timeUnit, symbol } = options;
    const own = options.history.length > 0 ? { subscribe, map, timeUnit, symbol } : options;
    if (!signal.aborted) yield* readSources([feed], own, { ...hooks, live: true });
  }

  const pipeline = pipe(
    tap(({ ticks, rejects }: TickBatch) => {
      read += ticks.length + rejects.length;
      oldAlerts.read(ticks, warm ? 'history' : 'feed');
    }),
    estimate(new PipelineState(config)),
  );
  const sink = ({ estimates: made, rejects }: EstimateBatch): Promise<void> | undefined => {
    rejectLog.add(rejects);
    if (made.length === 0) return undefined;
    const estimates = made.map((each) => oldAlerts.without(each, warm ? 'history' : 'feed'));
    server?.publish(estimates);
    if (!warm) return write(estimates);
    for (const latest of estimates) warm.set(latest.symbol, latest);
    return undefined;
  };
  // Being stopped is not the end of the input, so nothing is flushed.
  await drive(source(), pipeline, sink, { isFinished: () => !signal.aborted });

  await server?.close();
  console.error(rejectLog.summary(read));
}
