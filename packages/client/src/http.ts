import type { Estimate } from '@driftline/rates/record';
import { createParser } from 'eventsource-parser';
import { defer, filter, map, type Observable, retry, throwError, timeout, timer } from 'rxjs';
import { abortable } from './abortable.ts';
import { type Delivery, follow, type FollowOptions } from './follow.ts';
import type { Server } from './queries.ts';
import { endpoint, HttpError, request } from './request.ts';

export interface HttpSource extends FollowOptions, Pick<Server, 'url' | 'token'> {}

/** Three of the server's heartbeats. */
const SILENCE = 45_000;
const MAX_EVENT_LENGTH = 2 ** 24;

type StreamEvent = { id?: string; data: string } | { comment: string } | 'open';

/** One connection's events. It never completes: every end is an error. */
async function* readStream(
  { url: base, token, symbols = [], from }: HttpSource,
  lastId: string | undefined,
  signal: AbortSignal,
): AsyncGenerator<StreamEvent> {
  const url = endpoint(base, 'stream');
  for (const symbol of symbols) url.searchParams.append('symbol', symbol);
  if (from) url.searchParams.set('from', from);
  const response = await request(url, { token, lastId, signal });
  if (!response.body || !response.headers.get('content-type')?.startsWith('text/event-stream'))
    throw new Error(`${url.origin}${url.pathname} is not an event stream`);
  yield 'open';

  const events: StreamEvent[] = [];
  const parser = createParser({
    onEvent: (event) => events.push(event),
    onComment: (comment) => events.push({ comment }),
    maxBufferSize: MAX_EVENT_LENGTH,
  });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    parser.feed(chunk.value);
    yield* events.splice(0);
  }
  throw new Error('the server closed the stream');
}

/**
 * At first only "not ready" is waited out, so that a wrong address or symbol is an error at once. Later, a
 * restarted server may be away or lack a symbol for a while, but it will not change its mind about the token.
 */
function isRetryable(error: Error, hasConnected: boolean): boolean {
  const status = error instanceof HttpError ? error.status : undefined;
  return hasConnected ? status !== 400 && status !== 401 && status !== 403 : status === 503;
}

function deliveries(source: HttpSource): Observable<Delivery> {
  let { from } = source;
  let lastId: string | undefined;
  let hasConnected = false;

  function receive(event: StreamEvent): Delivery | undefined {
    if (event === 'open') {
      hasConnected = true;
      source.onConnection?.({ connected: true });
    } else if ('data' in event) {
      lastId = event.id ?? lastId;
      from = source.from;
      return { json: event.data };
    } else if (event.comment === 'caught up') {
      if (!lastId) from = 'beginning'; // the server held nothing, so all that it will hold is new
      return 'caught-up';
    }
    return undefined;
  }

  function pause(cause: Error, attempt: number): Observable<unknown> {
    if (!isRetryable(cause, hasConnected)) return throwError(() => cause);
    source.onConnection?.({ connected: false, cause });
    // Jitter keeps a restarted server's clients from all coming back at once.
    return timer(Math.min(5000, 100 * 2 ** attempt) * (0.5 + Math.random() / 2));
  }

  return abortable((signal) => readStream({ ...source, from }, lastId, signal)).pipe(
    timeout(SILENCE),
    retry({ delay: pause, resetOnSuccess: true }),
    map(receive),
    filter((delivery) => delivery !== undefined),
  );
}

/**
 * A server's estimates, in Node or a browser. Each subscription has its own connection, and after losing it goes
 * on from where it stopped.
 */
export function estimatesOverHttp(source: HttpSource): Observable<Estimate> {
  return follow(
    defer(() => deliveries(source)),
    source,
  );
}
