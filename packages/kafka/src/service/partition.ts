import { setImmediate as yieldToLoop } from 'node:timers/promises';
import { type Connection, withConnection } from '../connection.ts';
import { Patience } from '../failures.ts';
import { readPartition } from '../fetch.ts';
import { topicsOf } from '../topics.ts';
import { lettersOfTicks } from './dead-letters.ts';
import { Outbox } from './outbox.ts';
import type { Processor } from './processor.ts';
import { type Assignment, resume } from './resume.ts';
import { slicesOf } from './slices.ts';
import { SymbolClaims } from './symbol-claims.ts';
import { Transactions } from './transactions.ts';

/** From taking a partition over until the signal, the end of its ticks if that is asked for, or an error. */
async function work(
  connection: Connection,
  assignment: Assignment,
  processor: Processor,
  patience: Patience,
): Promise<void> {
  const { options, partition, listener, signal } = assignment;
  const started = performance.now();
  const resumed = await resume(connection, assignment, processor);
  const {
    symbols,
    position: { topic, offset },
    end,
  } = resumed;
  listener.restored({
    partition,
    symbols: symbols.size,
    offset,
    seconds: (performance.now() - started) / 1000,
  });

  const { maxSymbols } = processor;
  const claims = new SymbolClaims(
    connection,
    { topic: topicsOf(options).symbols.topic, partition, maxSymbols },
    symbols,
  );
  const outbox = new Outbox(assignment, resumed, processor, (commit) => {
    patience.succeeded();
    listener.committed(commit);
  });

  const until = options.untilEnd ? end : Infinity;
  for await (const fetched of readPartition(connection, { topic, partition, from: offset, until })) {
    for (const slice of slicesOf(fetched, outbox.position)) {
      if (signal.aborted) break;
      const { estimates, rejects } = processor.process(await claims.admit(slice.ticks));
      outbox.add(slice, { estimates, rejects, letters: lettersOfTicks(rejects, slice.records) });
      if (outbox.isDue) await outbox.send();
      await yieldToLoop(); // for heartbeats, the commit in flight and other partitions
    }
    if (signal.aborted) break;
    // With no backlog, an estimate waits for nothing. State alone can wait for the interval.
    if (fetched.next >= fetched.stable) {
      if (outbox.hasEstimates) await outbox.send();
      await outbox.settled();
      if (outbox.isEmpty) patience.succeeded();
    }
    listener.lag(partition, Math.max(fetched.stable - outbox.committedOffset, 0));
  }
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
  const patience = new Patience(options.brokerTimeout, (cause) => listener.trouble(cause, partition), signal);
  while (!signal.aborted) {
    try {
      return await withConnection(options, cutOff, (connection) =>
        work(connection, assignment, createProcessor(partition), patience).finally(() =>
          listener.dropped(partition),
        ),
      );
    } catch (error) {
      await patience.failed(error);
    }
  }
}
