import { type Processor, runService, type ServiceOptions } from '@driftline/kafka';
import { drive, estimate, type PipelineConfig, PipelineState } from '@driftline/pipeline';
import type { TickBatch } from '@driftline/schema';
import { destination, pino, stdTimeFunctions } from 'pino';
import { pipe, tap } from 'rxjs';
import type { HttpOptions } from '../http/options.ts';
import { configOptions } from '../run-log.ts';
import { ServiceMetrics } from './metrics.ts';
import { Monitor } from './monitor.ts';
import { stopSignal } from './stop-signal.ts';

function processorOf(
  config: PipelineConfig,
  given: Record<string, unknown>,
  partition: number,
  metrics: ServiceMetrics,
): Processor {
  const described = new Map<string, string>();
  const state = new PipelineState(config, { forwards: true });
  return {
    // Claims stand for good, so where symbols retire it is the pipeline that keeps the limit.
    maxSymbols: config.retireAfter ? Infinity : config.maxSymbols,
    baskets: [...config.baskets.keys()],
    overdue: (earlier) => state.overdue(earlier),
    load(parts) {
      state.load(parts);
      metrics.loaded(partition, () => state.symbols());
    },
    redo(ticks) {
      metrics.read(partition, ticks);
      return state.redo(ticks);
    },
    renumber: (symbol, by) => state.renumber(symbol, by),
    run(batches, sink) {
      const counted = tap(({ ticks }: TickBatch) => metrics.read(partition, ticks));
      return drive(batches, pipe(counted, estimate(state)), sink, { isFinished: () => false });
    },
    optionsOf(estimate) {
      if (!described.has(estimate.config))
        described.set(estimate.config, JSON.stringify(configOptions(config, given, estimate)));
      return described.get(estimate.config) as string;
    },
    changes: () => state.changes(),
  };
}

/** The pipeline between the ticks topic and the estimates topic, with JSON logs on standard error. */
export async function ingestTopic(
  config: PipelineConfig,
  options: ServiceOptions & HttpOptions & { staleAfter: number },
  given: Record<string, unknown>,
): Promise<void> {
  const signal = stopSignal();
  const log = pino(
    { timestamp: stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    destination({ fd: 2, sync: true }),
  );
  const metrics = new ServiceMetrics(options);
  const listener = new Monitor(log, metrics);
  const server =
    options.port === undefined
      ? undefined
      : await (
          await import('../http/server.ts')
        ).startServer(options, { metrics: metrics.registry, notReady: () => listener.notReady() });
  if (server) log.info({ url: server.url }, 'listening');

  await runService(options, {
    createProcessor: (partition) => processorOf(config, given, partition, metrics),
    listener,
    signal,
  });
  await server?.close();
  log.info(listener.totals, 'stopped');
}
