import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import type { ThinnedHistory } from '@driftline/client';
import { EstimateCsv } from '@driftline/files';
import type { Estimate } from '@driftline/rates/record';
import { formatTime, quote } from '@driftline/schema';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { askedOf } from '../output/line-format.ts';
import { ALL_TIME, type SymbolHistory, type TimeRange } from '../store/symbol-history.ts';
import { asOfQuery, historyQuery, JSON_TYPE, PAGE, parseParameters, thinnedQuery } from './api.ts';
import { Refusal } from './refusal.ts';

type BySymbol = FastifyRequest<{ Params: { symbol: string }; Querystring: Record<string, string> }>;
type Fields = Record<string, unknown>;

const MOST_ALERTS = 1000;

function rangeOf({ from, to }: { from?: { first: number }; to?: { last: number } }): TimeRange {
  const range = { from: from?.first ?? ALL_TIME.from, to: to?.last ?? ALL_TIME.to };
  if (range.from > range.to) throw new Refusal(400, 'from is after to');
  return range;
}

/** Copies the field at a dotted path. A null or a list on the way is copied whole. */
function copyField(from: Fields, to: Fields, [name, ...rest]: string[]): void {
  const value = from[name];
  if (!Object.hasOwn(from, name) || to[name] === value) return;
  if (rest.length === 0 || typeof value !== 'object' || value === null || Array.isArray(value))
    to[name] = value;
  else copyField(value as Fields, (to[name] ??= {}) as Fields, rest);
}

function fieldsOf(estimate: Estimate, paths: string[]): ThinnedHistory['estimates'][number] {
  const picked = { time: estimate.time, sequence: estimate.sequence };
  for (const path of paths) copyField(estimate, picked, path.split('.'));
  return picked;
}

/** Lets other requests in between pages. */
async function* paced(pages: Iterable<string>): AsyncGenerator<string> {
  for (const page of pages) {
    yield page;
    await setImmediate();
  }
}

/** One array of all the pages' JSON values. */
export function* jsonArray(pages: Iterable<string[]>): Generator<string> {
  let separator = '';
  yield '[';
  for (const page of pages) {
    yield separator + page.join();
    separator = ',';
  }
  yield ']';
}

/** The columns are those of `last`. The first estimates of a run may lack a forecast, and with it their horizons. */
function* csvTable(pages: Iterable<string[]>, last: string): Generator<string> {
  const csv = new EstimateCsv({ ...askedOf(), hasOnlyDates: true });
  const format = (json: string): string => csv.format(JSON.parse(json) as Estimate);
  yield `${format(last).split('\n')[0]}\n`;
  for (const page of pages) yield page.map(format).join('');
}

function whyNone(symbol: string, history: SymbolHistory, asOf: number): Refusal {
  const none = `there is no estimate for ${quote(symbol)} as of ${formatTime(asOf)}`;
  const first = formatTime(history.timeAt(ALL_TIME) as number);
  return history.droppedTo() === undefined
    ? new Refusal(404, `${none}; its first is of ${first}`)
    : new Refusal(410, `${none} any more; those before ${first} were dropped to keep within --store-size`);
}

/** The routes that give one symbol's estimates, past and latest. */
export function addHistoryRoutes(app: FastifyInstance, historyOf: (symbol: string) => SymbolHistory): void {
  app.get('/v1/estimates/:symbol', ({ params: { symbol }, query }: BySymbol, reply) => {
    const { asOf } = parseParameters(asOfQuery, query);
    const history = historyOf(symbol);
    if (!asOf) return reply.type(JSON_TYPE).send(history.latest());
    const json = history.asOf(asOf.last);
    if (json === undefined) throw whyNone(symbol, history, asOf.last);
    return reply.type(JSON_TYPE).send(json);
  });

  app.get('/v1/estimates/:symbol/history', ({ params, query }: BySymbol, reply) => {
    const {
      format,
      limit = format === 'json' ? PAGE : undefined,
      ...ends
    } = parseParameters(historyQuery, query);
    const history = historyOf(params.symbol);
    const range = rangeOf(ends);
    const last = history.asOf(range.to) ?? history.latest(); // of all pages, so that they share a header
    const next = limit === undefined ? undefined : history.timeAt(range, limit);
    const droppedTo = history.droppedTo(range);
    if (next !== undefined) {
      reply.header('link', `<?${new URLSearchParams({ ...query, from: formatTime(next) })}>; rel="next"`);
      range.to = next - 1;
    }
    if (droppedTo !== undefined) reply.header('driftline-dropped-to', formatTime(droppedTo));
    const pages = history.pages(range);
    const text = format === 'csv' ? csvTable(pages, last) : jsonArray(pages);
    reply.type(format === 'csv' ? 'text/csv; charset=utf-8' : JSON_TYPE);
    return reply.send(Readable.from(paced(text), { objectMode: false }));
  });

  app.get('/v1/estimates/:symbol/thinned', ({ params, query }: BySymbol): ThinnedHistory => {
    const { points, fields, ...ends } = parseParameters(thinnedQuery, query);
    const history = historyOf(params.symbol);
    const range = rangeOf(ends);
    const [total, droppedTo] = [history.count(range), history.droppedTo(range)];
    return {
      total,
      thinned: total > points,
      droppedTo: droppedTo === undefined ? null : formatTime(droppedTo),
      estimates: Array.from(history.thinned(range, points), (estimate) => fieldsOf(estimate, fields)),
      alerts: history.alerts(range, MOST_ALERTS),
    };
  });
}
