import type { TickBatch } from '@driftline/schema';
import { type OperatorFunction, Subject } from 'rxjs';
import { batchOf, type TickInput } from './tick-input.ts';

/** Ticks pushed at a time. Each can make an estimate due, so this bounds what waits for the sink. */
const SLICE = 512;

/**
 * Runs a source through an operator with backpressure, which RxJS alone lacks: the next ticks are pulled only when
 * `sink` has taken what the last ones gave. An error anywhere stops the source and rejects the promise.
 * When the source ends the operator completes, which flushes it, unless `isFinished` says that more is to come later.
 */
export async function drive<Out>(
  source: AsyncIterable<TickInput> | Iterable<TickInput>,
  operator: OperatorFunction<TickBatch, Out>,
  sink: (output: Out) => void | Promise<void>,
  { isFinished = (): boolean => true } = {},
): Promise<void> {
  const input = new Subject<TickBatch>();
  const waiting: Out[] = [];
  let failure: { error: unknown } | undefined;
  let wake = (): void => undefined;
  const subscription = input.pipe(operator).subscribe({
    next: (output) => (waiting.push(output), wake()),
    error: (error: unknown) => ((failure = { error }), wake()),
    complete: () => wake(),
  });
  const drain = async (): Promise<void> => {
    while (waiting.length) await sink(waiting.shift() as Out);
    if (failure) throw failure.error;
  };

  try {
    for await (const given of source) {
      const { ticks, rejects } = batchOf(given);
      for (let from = 0; (from === 0 || from < ticks.length) && !subscription.closed; from += SLICE) {
        input.next({ ticks: ticks.slice(from, from + SLICE), rejects: from === 0 ? rejects : [] });
        await drain();
      }
      if (subscription.closed) break;
    }
    if (!isFinished()) return;
    input.complete();
    await drain();
    // An asynchronous operator may still have more to give.
    while (!subscription.closed) {
      await new Promise<void>((resolve) => (wake = resolve));
      await drain();
    }
  } finally {
    subscription.unsubscribe();
  }
}
