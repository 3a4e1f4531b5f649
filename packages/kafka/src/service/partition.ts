import { withConnection } from '../wire/connection.ts';
import { Backoff, type TroubleListener } from '../wire/failures.ts';
import { LagWatch } from './lag-watch.ts';
import { PartitionWork, type WorkContext } from './partition-work.ts';
import type { Processor } from './processor.ts';
import { type Assignment, resume } from './resume.ts';

/** Makes listeners that speak as one: trouble is over when it is over for all of them. */
function jointListeners(onTrouble: TroubleListener): () => TroubleListener {
  const troubled = new Set<TroubleListener>();
  return () =>
    function listener(cause) {
      if (cause === undefined) troubled.delete(listener);
      else troubled.add(listener);
      if (cause !== undefined || troubled.size === 0) onTrouble(cause);
    };
}

/** From taking a partition over until the signal or an error. */
async function work(assignment: Assignment, processor: Processor, context: WorkContext): Promise<void> {
  const { partition, listener } = assignment;
  const { connection, lag } = context;
  const started = performance.now();
  const resumed = await resume(connection, assignment, processor);
  const { symbols, position } = resumed;
  const { topic, offset } = position;
  listener.restored({
    partition,
    symbols: symbols.size,
    offset,
    seconds: (performance.now() - started) / 1000,
  });
  lag.report(offset, await connection.offset(topic, partition, 'stable'));
  await new PartitionWork(assignment, resumed, processor, context).run();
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
  const attempt = (): Promise<void> => {
    const newListener = jointListeners(onTrouble);
    const connect: WorkContext['connect'] = (until, use) =>
      withConnection(options, until, use, newListener());
    return connect(cutOff, (connection) =>
      work(assignment, createProcessor(partition), { connection, connect, backoff, lag }),
    ).finally(() => listener.dropped(partition));
  };
  try {
    while (!signal.aborted) {
      try {
        return await attempt();
      } catch (error) {
        await backoff.failed(error);
      }
    }
  } finally {
    lag.stop();
    listener.released(partition);
  }
}
