import { Readable } from 'node:stream';
import { jsonSchemas } from '@driftline/client';
import type { Archive, Past, Presentation } from '@driftline/dashboard';
import { quote } from '@driftline/schema';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { estimatesQuery, noQuery, parseParameters, streamHeaders, streamQuery, symbolPath } from './api.ts';
import { type Entry, type EstimateLog, jsonOf, plainJson } from './estimate-log.ts';
import { describeApi } from './openapi.ts';
import { renderPage } from './page.ts';
import { Refusal } from './refusal.ts';
import type { ServerParts } from './server.ts';
import type { Streams } from './streams.ts';

interface Served extends Pick<ServerParts, 'notReady'> {
  log: EstimateLog;
  streams: Streams;
  archive: Archive;
  presentation: Presentation;
}

type BySymbol = FastifyRequest<{ Params: { symbol: string } }>;

const JSON_TYPE = 'application/json; charset=utf-8';

export function addEstimateRoutes(app: FastifyInstance, served: Served): void {
  const { log, streams, archive, presentation, notReady } = served;

  function latest(symbol: string): Entry {
    const entry = log.latest.get(symbol);
    if (!entry)
      throw new Refusal(404, `there is no estimate for ${quote(symbol)}; /v1/symbols lists those there are`);
    return entry;
  }

  /** Looks each estimate up only when it is written, so that a slow reader pins none. */
  function* jsonArray(symbols: string[]): Generator<string | Buffer> {
    yield '[';
    for (const [index, symbol] of symbols.entries()) {
      if (index > 0) yield ',';
      yield jsonOf(latest(symbol));
    }
    yield ']';
  }

  // Half-way through the topic, an old estimate would pass for the latest.
  function onRequest(_request: unknown, _reply: unknown, done: (error?: Error) => void): void {
    const reason = notReady?.();
    done(reason === undefined ? undefined : new Refusal(503, reason));
  }

  app.get('/v1/estimates', { onRequest }, (request, reply) => {
    const { symbol: symbols = [...log.latest.keys()] } = parseParameters(estimatesQuery, request.query);
    symbols.forEach(latest);
    return reply.type(JSON_TYPE).send(Readable.from(jsonArray(symbols), { objectMode: false }));
  });

  app.get('/v1/estimates/:symbol', { onRequest }, (request: BySymbol, reply) => {
    parseParameters(noQuery, request.query);
    return reply.type(JSON_TYPE).send(jsonOf(latest(request.params.symbol)));
  });

  app.get('/v1/stream', { onRequest, exposeHeadRoute: false }, (request, reply) => {
    const { symbol: symbols, from } = parseParameters(streamQuery, request.query);
    const { 'last-event-id': cursor } = parseParameters(streamHeaders, request.headers);
    symbols?.forEach(latest);
    streams.add(reply, { symbols: symbols && new Set(symbols), from, cursor });
  });

  app.get('/v1/symbols', { onRequest }, (request, reply) => {
    parseParameters(noQuery, request.query);
    return reply.type(JSON_TYPE).send(plainJson(archive.overview()));
  });

  app.get('/v1/openapi.json', describeApi);
  for (const name of ['tick', 'estimate'] as const)
    app.get(`/v1/schemas/${name}.json`, () => jsonSchemas()[name]);

  // The page's own data, which is no part of the API.
  const truths = new Map(Object.entries(presentation.truth ?? {}));
  app.get('/dashboard/history', { onRequest }, (request): Past => {
    const { symbol, sequence } = latest(parseParameters(symbolPath, request.query).symbol);
    return {
      sequence,
      points: archive.points(symbol),
      alerts: archive.alerts(symbol),
      truth: truths.get(symbol),
      label: presentation.labels?.get(symbol),
      title: presentation.title,
    };
  });

  app.get('/', async (_request, reply) =>
    reply
      .type('text/html; charset=utf-8')
      .header('x-frame-options', 'DENY')
      .send(await renderPage('live')),
  );
}
