import type { TickBatch } from '@driftline/schema';
import { setImmediate as yieldToLoop } from 'node:timers/promises';
import { type Connection, withConnection } from '../wire/connection.ts';
import { Backoff } from '../wire/failures.ts';
import { readPartition } from '../wire/fetch.ts';
import { topicsOf } from './topics.ts';
import { LagWatch } from './lag-watch.ts';
import { reportLoss } from './lost-ticks.ts';
import { Outbox } from './outbox.ts';
import type { Output, Processor } from './processor.ts';
import { type Assignment, resume } from './resume.ts';
import { slicesOf } from './slices.ts';
import { SymbolClaims } from './symbol-claims.ts';
import { Transactions } from '../wire/transactions.ts';

/** From taking a partition over until the signal, the end of its ticks if that is asked for, or an error. */
async function work(
  connection: Connection,
  assignment: Assignment,
  processor: Processor,
  backoff: Backoff,
  lag: LagWatch,
): Promise<void> {
  const { options, partition, listener, signal } = assignment;
  const started = performance.now();
  const resumed = await resume(connection, assignment, processor);
  const {
    symbols,
    position: { topic, offset, epoch },
    end,
  } = resumed;
  listener.restored({
    partition,
    symbols: symbols.size,
    offset,
    seconds: (performance.now() - started) / 1000,
  });
  lag.report(offset, end);

  const { maxSymbols } = processor;
  const claims = new SymbolClaims(
    connection,
    { topic: topicsOf(options).symbols.topic, partition, maxSymbols },
    symbols,
  );
  const outbox = new Outbox(assignment, resumed, processor, (commit) => {
    backoff.succeeded();
    listener.committed(commit);
  });

  const until = options.untilEnd ? end : Infinity;
  const onCorrupt = (loss: string): void => reportLoss(assignment, loss);
  const made: Output[] = [];
  async function* batches(): AsyncGenerator<TickBatch> {
    for await (const fetched of readPartition(connection, {
      topic,
      partition,
      from: offset,
      epoch,
      until,
      onCorrupt,
    })) {
      for (const slice of slicesOf(fetched, outbox.position)) {
        if (signal.aborted) break;
        yield await claims.admit(slice.ticks);
        outbox.add(slice, made.splice(0));
        if (outbox.isDue) await outbox.send();
        await yieldToLoop(); // for heartbeats, the commit in flight and other partitions
      }
      if (signal.aborted) break;
      // With no backlog, an estimate waits for nothing. State alone can wait for the interval.
      if (fetched.next >= fetched.stable) {
        if (outbox.hasEstimates) await outbox.send();
        await outbox.settled();
        if (outbox.isEmpty) backoff.succeeded();
      }
      lag.report(outbox.committedOffset, fetched.stable);
    }
  }
  await processor.run(batches(), (output) => made.push(output));
  await outbox.send();
  await outbox.settled();
  // Readers see a commit a moment after it is acknowledged. Whoever waits for our exit must see it all.
  if (!signal.aborted) await Transactions.fence(connection, options.group, partition);
}

/**
 * Turns one partition's ticks into estimates, exactly once. After any error, all that is in memory is dropped and the
 * stored state is read again, for a commit that failed may have succeeded.
 */
export async function runPartition(
  assignment: Assignment,
  createProcessor: (partition: number) => Processor,
  cutOff: AbortSignal,
): Promise<void> {
  const { options, partition, listener, signal } = assignment;
  const lag = new LagWatch(assignment);
  const onTrouble = (cause?: string): void => {
    listener.trouble(cause, partition);
    if (cause === undefined) lag.stop();
    else lag.start();
  };
  const backoff = new Backoff(options.brokerTimeout, onTrouble, signal);
  const attempt = (connection: Connection): Promise<void> =>
    work(connection, assignment, createProcessor(partition), backoff, lag).finally(() =>
      listener.dropped(partition),
    );
  try {
    while (!signal.aborted) {
      try {
        return await withConnection(options, cutOff, attempt, onTrouble);
      } catch (error) {
        await backoff.failed(error);
      }
    }
  } finally {
    lag.stop();
    listener.released(partition);
  }
}
