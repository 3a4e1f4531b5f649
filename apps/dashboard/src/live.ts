// The live page: it polls the list of symbols, and streams only the chosen one.
import './no-eval.ts';
import { estimatesOverHttp, GapError, HttpError } from '@driftline/client/browser';
import { request } from '@driftline/client/request';
import * as rx from 'rxjs';
import { withAlertsOf } from './data/alerts.ts';
import type { Overview } from './data/overview.ts';
import type { Past, Series } from './data/page-data.ts';
import { withLatest } from './data/point.ts';
import { byId, fill } from './view/dom.ts';
import { SeriesView } from './view/series-view.ts';
import { overviewLine, SymbolList } from './view/symbol-list.ts';

const POLL = 1000;
/** A longer list is fetched less often. */
const SYMBOLS_PER_POLL = 1000;
const REDRAW = 400;
/** After this many points of its own the page takes the server's evenly thinned history again. */
const OWN_POINTS = 256;

const url = new URL('.', location.href);
const storedToken = (): string | undefined => sessionStorage.getItem('token') ?? undefined;

function get<Body>(path: string): rx.Observable<Body> {
  return rx.defer(async () => {
    const response = await request(new URL(path, url), {
      token: storedToken(),
      signal: AbortSignal.timeout(10 * POLL),
    });
    return (await response.json()) as Body;
  });
}

function showStatus(error?: Error): void {
  const status = error instanceof HttpError ? error.status : undefined;
  const words = { 401: 'Needs a token', 503: 'Catching up' }[status ?? 0] ?? 'Reconnecting';
  fill(byId('status'), error ? words : 'Connected');
  Object.assign(byId('status'), { className: error ? '' : 'connected', title: error?.message ?? '' });
  byId('sign-in').hidden = status !== 401;
  if (status === 401) byId('message').hidden = true;
}

/** Stands above the charts until the next estimate is drawn. */
function showFailure(error: Error): void {
  byId('message').hidden = false;
  fill(
    byId('message'),
    `Waiting for this symbol’s estimates: ${error instanceof GapError ? error.gap.message : error.message}`,
  );
}

/** A symbol's history, carried on by its stream. Any break starts both afresh, so the charts have no holes. */
function follow(symbol: string): rx.Observable<Series> {
  return get<Past>(`dashboard/history?${new URLSearchParams({ symbol })}`).pipe(
    rx.tap(({ title }) => fill(byId('title'), title ?? '')),
    rx.switchMap(({ sequence, points, alerts, truth, label }) =>
      estimatesOverHttp({ url, token: storedToken(), symbols: [symbol] }).pipe(
        rx.take(OWN_POINTS),
        // Estimates that came between the history and the stream may hold alerts.
        rx.takeWhile((estimate, index) => index > 0 || estimate.sequence <= sequence + 1, true),
        rx.map((estimate) => ({
          estimate,
          truth,
          label,
          points: (points = withLatest(points, estimate)),
          alerts: (alerts = withAlertsOf(alerts, estimate)),
        })),
      ),
    ),
    rx.tap({ error: showFailure }),
    rx.retry({ delay: POLL }),
    rx.repeat({ delay: REDRAW }),
  );
}

// A hidden tab lets go of the server: browsers allow six connections to it among all tabs.
const whileVisible = <Value>(source: rx.Observable<Value>): rx.Observable<Value> =>
  rx.fromEvent(document, 'visibilitychange').pipe(
    rx.startWith(null),
    rx.switchMap(() => (document.hidden ? rx.EMPTY : source)),
  );

const view = new SeriesView();
const chosen = new rx.Subject<string>();
const list = new SymbolList((symbol) => chosen.next(symbol), overviewLine);

chosen
  .pipe(
    rx.switchMap((symbol) =>
      whileVisible(follow(symbol)).pipe(rx.throttleTime(REDRAW, undefined, { trailing: true })),
    ),
  )
  .subscribe((series) => view.show(series));

whileVisible(
  get<Overview[]>('v1/symbols').pipe(
    rx.tap({ next: () => showStatus(), error: showStatus }),
    rx.retry({ delay: POLL }),
    rx.repeat({ delay: () => rx.timer(POLL * Math.max(1, list.length / SYMBOLS_PER_POLL)) }),
  ),
).subscribe((lines) => list.show(lines));

byId('sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  sessionStorage.setItem('token', byId<HTMLInputElement>('token').value);
});
