// The live page, and the one route of its own, which is no part of the API.
import { LISTED_ALERTS, MAX_POINTS, pointOf, type SeriesAnswer, type Truth } from '@driftline/dashboard';
import type { Estimate } from '@driftline/rates/record';
import { numeric } from '@driftline/schema';
import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import type { EstimateStore } from '../store/estimate-store.ts';
import { ALL_TIME, type SymbolHistory } from '../store/symbol-history.ts';
import { parseParameters, symbolPath } from './api.ts';
import { renderPage } from './page.ts';

/** Epoch milliseconds. */
const time = numeric(z.int()).optional();
const seriesQuery = symbolPath.extend({ date: time, from: time, to: time });

interface PageSources {
  store: EstimateStore;
  truths: Map<string, Truth>;
  historyOf: (symbol: string) => SymbolHistory;
}

export function addPageRoutes(app: FastifyInstance, { store, truths, historyOf }: PageSources): void {
  app.get('/dashboard/series', (request): SeriesAnswer => {
    const {
      symbol,
      date,
      from = ALL_TIME.from,
      to = ALL_TIME.to,
    } = parseParameters(seriesQuery, request.query);
    const history = historyOf(symbol);
    // A lasting store may hold an earlier run's estimates beyond this run's latest.
    const span = { from: history.timeAt(ALL_TIME) as number, to: history.head.time };
    const range = { from, to: Math.min(to, span.to) };
    const json = date === undefined || date >= span.to ? history.latest() : history.asOf(date);
    const estimate = json === undefined ? undefined : (JSON.parse(json) as Estimate);
    const at = estimate ? Date.parse(estimate.time) : span.from;
    const alerts = history.alerts(range, MAX_POINTS);
    return {
      estimate,
      span,
      points: Array.from(history.thinned(range, MAX_POINTS), pointOf),
      total: history.count(range),
      refines: true,
      alerts,
      lacksAlerts: alerts.length === MAX_POINTS,
      recent: history.alerts({ ...span, to: at }, LISTED_ALERTS),
      previous: history.timeBefore(at),
      next: history.timeAt({ ...span, from: at + 1 }),
      options: estimate && store.optionsOf(estimate.config),
      truth: truths.get(symbol),
      label: history.head.label,
    };
  });

  app.get('/', async (_request, reply) =>
    reply
      .type('text/html; charset=utf-8')
      .header('x-frame-options', 'DENY')
      .send(await renderPage('live')),
  );
}
