// Questions to a server that have one answer each.
import type { Estimate } from '@driftline/rates/record';
import type { Observable } from 'rxjs';
import { abortable } from './abortable.ts';
import type { ConfigOptions, RunStatus, ThinnedHistory } from './answers.ts';
import { checkEstimate } from './parse-estimate.ts';
import { endpoint, request } from './request.ts';

/** Where a server is, and how to get in. */
export interface Server {
  /** The address that `serve`, `demo` or `replay --port` printed. */
  url: string | URL;
  token?: string;
  /** Gives up the request. */
  signal?: AbortSignal;
}

/** Part of a symbol's history. Both ends are included, and a date stands for its whole UTC day. */
export interface HistoryRange {
  from?: string | Date;
  to?: string | Date;
}

type Query = Record<string, string | number | Date | undefined>;

function urlOf({ url: base }: Server, path: string, query: Query = {}): URL {
  const url = endpoint(base, path);
  for (const [name, value] of Object.entries(query))
    if (value !== undefined)
      url.searchParams.set(name, value instanceof Date ? value.toISOString() : `${value}`);
  return url;
}

async function ask<Answer>(server: Server, path: string, query?: Query): Promise<Answer> {
  return (await (await request(urlOf(server, path, query), server)).json()) as Answer;
}

const pathOf = (symbol: string): string => `estimates/${encodeURIComponent(symbol)}`;

/** A symbol's latest estimate whose time is not after `asOf`; without that, its latest of all. */
export async function fetchEstimate(
  server: Server,
  symbol: string,
  { asOf }: { asOf?: string | Date } = {},
): Promise<Estimate> {
  return checkEstimate(await ask(server, pathOf(symbol), { asOf }));
}

/** A symbol's stored estimates, oldest first and one for each time. It fetches page after page, and then completes. */
export function historyOverHttp(
  server: Server,
  symbol: string,
  range: HistoryRange = {},
): Observable<Estimate> {
  return abortable(async function* (unsubscribed) {
    const signal = AbortSignal.any([unsubscribed, server.signal ?? unsubscribed]);
    let url: URL | undefined = urlOf(server, `${pathOf(symbol)}/history`, { ...range });
    while (url) {
      const response = await request(url, { token: server.token, signal });
      for (const estimate of (await response.json()) as unknown[]) yield checkEstimate(estimate);
      const next = /<([^>]*)>; rel="next"/.exec(response.headers.get('link') ?? '')?.[1];
      url = next ? new URL(next, url) : undefined;
    }
  });
}

/** Some `fields` of at most `points` evenly spaced estimates, with the range's alerts: a symbol's history for a chart. */
export function fetchThinnedHistory(
  server: Server,
  symbol: string,
  { fields, ...query }: HistoryRange & { points?: number; fields?: string[] } = {},
): Promise<ThinnedHistory> {
  return ask(server, `${pathOf(symbol)}/thinned`, { ...query, fields: fields?.join() });
}

/** The options behind an estimate's `config`. */
export function fetchConfig(server: Server, config: string): Promise<ConfigOptions> {
  return ask(server, `configs/${encodeURIComponent(config)}`);
}

/** What a server has read and how, and whether its source is live, stalled or finished. */
export function fetchRun(server: Server): Promise<RunStatus> {
  return ask(server, 'run');
}
