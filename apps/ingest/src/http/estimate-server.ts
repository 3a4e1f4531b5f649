import { randomUUID } from 'node:crypto';
import type { RunRecord, RunStatus } from '@driftline/client';
import type { Overview, Truth } from '@driftline/dashboard';
import type { Estimate } from '@driftline/rates/record';
import { Counter, Registry } from 'prom-client';
import { runRecord } from '../run-log.ts';
import type { Position } from '../store/cursor.ts';
import { EstimateStore, type Provenance } from '../store/estimate-store.ts';
import type { StoreOptions } from '../store/options.ts';
import { EstimateLog } from './estimate-log.ts';
import { addGauge } from './gauge.ts';
import type { HttpOptions } from './options.ts';
import { addEstimateRoutes } from './routes.ts';
import { type Server, type ServerParts, startServer } from './server.ts';
import { Streams } from './streams.ts';
import { SymbolList } from './symbol-list.ts';
import { SymbolMetrics } from './symbol-metrics.ts';

export interface Serving extends Provenance, Pick<ServerParts, 'metrics'> {
  /** What each simulated symbol really follows. */
  truth?: Record<string, Truth>;
  /** What has been read so far, and how. */
  run?: () => RunRecord;
  /** Whether the source is still at what it held at the start, has gone on to news (the default), or has ended. */
  phase?: () => Exclude<RunStatus['state'], 'stalled'>;
  /** Why new estimates are not arriving. It fails `/readyz`, and those at hand are still served. */
  trouble?: () => string | undefined;
  /** The milliseconds between a symbol's estimates, if the source knows that before they show it. */
  periodOf?: (symbol: string) => number;
  /** The topic that the estimates come from. With it, streams resume across restarts. */
  topic?: string;
}

export interface EstimateServer extends Server {
  store: EstimateStore;
  /** `positions`, one for each estimate, say where they lie in the topic, and `bookmark` where to go on reading it. */
  publish(estimates: readonly Estimate[], positions?: readonly Position[], bookmark?: unknown): void;
}

const SILENT = "every symbol's next estimate is overdue";

/** Stores and serves the estimates that it is given: the latest, their history, the stream and the dashboard. */
export async function serveEstimates(
  options: HttpOptions & StoreOptions,
  serving: Serving = {},
): Promise<EstimateServer> {
  const { topic, isFeed, trouble, phase = () => 'live', metrics = new Registry() } = serving;
  const { run = () => runRecord('serve', []) } = serving;
  const store = new EstimateStore(options, serving);
  // Only the broker can tell whether a topic is the one that the store knows.
  if (topic === undefined || store.facts.source === '') store.follow(topic);
  const log = new EstimateLog(store);
  const streams = new Streams(log);
  // A live source's symbols age by the wall clock.
  const isLive = isFeed || topic !== undefined;
  const symbols = new SymbolList(store, isLive ? Date.now : undefined, serving.periodOf);
  const truths = new Map(Object.entries(serving.truth ?? {}));
  const id = randomUUID();

  /** A replay's alerts count as it makes them. What a live source held at its start is old. */
  const isCatchingUp = (): boolean => serving.completeFrom === undefined && phase() === 'reading';
  const stall = (): string | undefined =>
    trouble?.() ?? (phase() === 'live' && symbols.isSilent() ? SILENT : undefined);
  /** Half-way through a topic or history, a stream would take old estimates for news, and a symbol may be yet to come. */
  const whyIncomplete = (): string | undefined =>
    isLive && phase() === 'reading' ? (trouble?.() ?? `still reading ${topic ?? 'the history'}`) : undefined;

  const overview = (): Overview[] => symbols.overview(trouble?.() ? 'stalled' : phase());

  function status(): RunStatus {
    const reason = stall() ?? null;
    const { limit, dropped } = store.facts;
    const lasting = options.store !== undefined;
    const state = reason === null ? phase() : 'stalled';
    return { ...run(), id, state, reason, store: { lasting, bytes: store.database.size(), limit, dropped } };
  }

  const symbolMetrics = new SymbolMetrics(metrics, options.metricsSymbols, isCatchingUp);
  for (const [symbol, { serial }] of store.heads)
    if (symbolMetrics.admit(symbol))
      symbolMetrics.show(JSON.parse(store.record(serial) as string) as Estimate);
  const received = new Counter({
    name: 'driftline_estimates_received_total',
    help: 'Estimates received',
    registers: [metrics],
  });
  const staleCount = (): number => overview().filter(({ stale }) => stale).length;
  addGauge(metrics, 'streams', 'Open event streams', () => streams.size);
  addGauge(metrics, 'symbols', 'Symbols with an estimate', () => store.heads.size);
  addGauge(metrics, 'stale_symbols', 'Symbols whose next estimate is overdue', staleCount);
  addGauge(metrics, 'store_bytes', 'The size of the history', () => store.database.size());
  addGauge(metrics, 'store_dropped_estimates', 'Estimates lost to --store-size', () => store.facts.dropped);

  const server = await startServer(options, {
    metrics,
    // A silent topic is no fault of the server that reads it, and a feed may be waiting for it to be ready.
    notReady: () => whyIncomplete() ?? (isFeed && symbols.hasHeard ? stall() : trouble?.()),
    routes: (app) => addEstimateRoutes(app, { store, streams, overview, status, whyIncomplete, truths }),
  });
  let closing: Promise<void> | undefined;
  return {
    url: server.url,
    store,
    publish(estimates, positions, bookmark) {
      log.extend(store.append(estimates, positions, bookmark));
      for (const estimate of estimates) {
        symbols.add(estimate, phase() === 'live');
        symbolMetrics.add(estimate);
      }
      received.inc(estimates.length);
      streams.flush();
    },
    close() {
      streams.close();
      return (closing ??= server.close().then(() => store.database.close()));
    },
  };
}
