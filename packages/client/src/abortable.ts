import { defer, finalize, from, type Observable } from 'rxjs';

/** What `read` yields, afresh for each subscription. Its signal aborts when the subscription ends. */
export function abortable<Value>(read: (signal: AbortSignal) => AsyncIterable<Value>): Observable<Value> {
  return defer(() => {
    const stop = new AbortController();
    return from(read(stop.signal)).pipe(finalize(() => stop.abort()));
  });
}
