import { createHash, randomUUID } from 'node:crypto';
import { Archive, type Presentation } from '@driftline/dashboard';
import type { Estimate } from '@driftline/rates/record';
import { Counter, Gauge, Registry } from 'prom-client';
import type { Position } from './cursor.ts';
import { EstimateLog } from './estimate-log.ts';
import type { HttpOptions } from './options.ts';
import { addEstimateRoutes } from './routes.ts';
import { type Server, type ServerParts, startServer } from './server.ts';
import { Streams } from './streams.ts';
import { SymbolMetrics } from './symbol-metrics.ts';

export interface Serving extends Presentation, Pick<ServerParts, 'metrics'> {
  /** Why there are no estimates to give yet. Until it is undefined, requests for them get a 503. */
  notReady?: () => string | undefined;
  /** Whether the estimates now being published are old ones, which `/metrics` must not take for news. */
  catchingUp?: () => boolean;
  /** Why new estimates are not arriving. It fails `/readyz`, and those at hand are still served. */
  trouble?: () => string | undefined;
  /**
   * The topic that the estimates come from. With it, streams resume across restarts and a symbol's age is told
   * by the wall clock. Without it the data is a replay or a simulation, and "now" is its newest time.
   */
  topic?: string;
}

export interface EstimateServer extends Server {
  /** `positions`, one for each estimate, say where they lie in the topic. */
  publish(estimates: readonly Estimate[], positions?: readonly Position[]): void;
}

/** Serves the estimates that it is given: the latest, the stream and the dashboard. */
export async function serveEstimates(options: HttpOptions, serving: Serving = {}): Promise<EstimateServer> {
  const { topic, notReady, trouble, catchingUp, metrics = new Registry(), ...presentation } = serving;
  const source = createHash('sha256')
    .update(topic ?? randomUUID())
    .digest('hex')
    .slice(0, 8);
  const log = new EstimateLog(source);
  const streams = new Streams(log);
  const archive = new Archive({ bytes: 32 * 2 ** 20, clock: topic === undefined ? undefined : Date.now });

  const symbolMetrics = new SymbolMetrics(metrics, options.metricsSymbols, catchingUp);
  const registers = [metrics];
  const received = new Counter({
    name: 'driftline_estimates_received_total',
    help: 'Estimates received',
    registers,
  });
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge('driftline_streams', 'Open event streams', () => streams.size);
  gauge('driftline_symbols', 'Symbols with an estimate', () => log.latest.size);
  gauge(
    'driftline_stale_symbols',
    'Symbols whose next estimate is overdue',
    () => archive.overview().filter(({ stale }) => stale).length,
  );

  const server = await startServer(options, {
    metrics,
    notReady: () => notReady?.() ?? trouble?.(),
    routes: (app) => addEstimateRoutes(app, { log, streams, archive, presentation, notReady }),
  });
  return {
    url: server.url,
    publish(estimates, positions) {
      estimates.forEach((estimate, index) => {
        log.append(estimate, positions?.[index]);
        archive.add(estimate);
        symbolMetrics.add(estimate);
      });
      received.inc(estimates.length);
      streams.flush();
    },
    close() {
      streams.close();
      return server.close();
    },
  };
}
