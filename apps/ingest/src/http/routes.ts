import { Readable } from 'node:stream';
import { jsonSchemas, type RunStatus } from '@driftline/client';
import type { Overview, Truth } from '@driftline/dashboard';
import { quote } from '@driftline/schema';
import type { FastifyInstance } from 'fastify';
import type { EstimateStore } from '../store/estimate-store.ts';
import { SymbolHistory } from '../store/symbol-history.ts';
import {
  configPath,
  estimatesQuery,
  JSON_TYPE,
  noQuery,
  parseParameters,
  streamHeaders,
  streamQuery,
} from './api.ts';
import { addHistoryRoutes, jsonArray } from './history-routes.ts';
import { describeApi } from './openapi.ts';
import { addPageRoutes } from './page-routes.ts';
import { Refusal } from './refusal.ts';
import type { Streams } from './streams.ts';

interface Served {
  store: EstimateStore;
  streams: Streams;
  truths: Map<string, Truth>;
  overview: () => Overview[];
  status: () => RunStatus;
  /** Why the source holds estimates that the store lacks, if it does. */
  whyIncomplete: () => string | undefined;
}

export function addEstimateRoutes(app: FastifyInstance, served: Served): void {
  const { store, streams, truths, overview, status, whyIncomplete } = served;

  function requireComplete(): void {
    const reason = whyIncomplete();
    if (reason !== undefined) throw new Refusal(503, reason);
  }

  function historyOf(symbol: string): SymbolHistory {
    const head = store.heads.get(symbol);
    if (head) return new SymbolHistory(store, head);
    requireComplete();
    throw new Refusal(404, `there is no estimate for ${quote(symbol)}; /v1/symbols lists those there are`);
  }

  /** Looks each estimate up only when it is written, so that a slow reader pins none. */
  function* latestOf(symbols: string[]): Generator<string[]> {
    for (const symbol of symbols) yield [historyOf(symbol).latest()];
  }

  app.addHook('onRequest', (_request, reply, done) => {
    if (whyIncomplete() !== undefined) reply.header('driftline-incomplete', 'true');
    done();
  });

  app.get('/v1/estimates', (request, reply) => {
    const { symbol: symbols = [...store.heads.keys()] } = parseParameters(estimatesQuery, request.query);
    if (symbols.length === 0) requireComplete();
    symbols.forEach(historyOf);
    return reply.type(JSON_TYPE).send(Readable.from(jsonArray(latestOf(symbols)), { objectMode: false }));
  });

  addHistoryRoutes(app, historyOf);

  app.get('/v1/stream', { exposeHeadRoute: false }, (request, reply) => {
    const { symbol: symbols, from } = parseParameters(streamQuery, request.query);
    const { 'last-event-id': cursor } = parseParameters(streamHeaders, request.headers);
    requireComplete();
    symbols?.forEach(historyOf);
    streams.add(reply, { symbols: symbols && new Set(symbols), from, cursor });
  });

  app.get('/v1/symbols', (request) => {
    parseParameters(noQuery, request.query);
    if (store.heads.size === 0) requireComplete();
    return overview();
  });

  app.get('/v1/configs/:config', (request) => {
    parseParameters(noQuery, request.query);
    const { config } = configPath.parse(request.params);
    const options = store.optionsOf(config);
    if (options) return options;
    requireComplete();
    throw new Refusal(
      404,
      `this server has not got the options behind ${quote(config)}: no estimate of its has that config, or it came without them, as those of Driftline 0.1 do`,
    );
  });

  app.get('/v1/run', (request) => {
    parseParameters(noQuery, request.query);
    return status();
  });

  app.get('/v1/openapi.json', describeApi);
  for (const name of ['tick', 'estimate'] as const)
    app.get(`/v1/schemas/${name}.json`, () => jsonSchemas()[name]);

  addPageRoutes(app, { store, truths, historyOf });
}
