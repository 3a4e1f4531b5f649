import type { Connection } from '../wire/connection.ts';
import type { ServiceOptions } from '../options.ts';

/**
 * Stays in the consumer group until the signal, and reports each assignment. It throws when the group is lost.
 * The consumer is paused for good: it only heartbeats, apart from the work, which fetches for itself.
 */
export async function stayInGroup(
  connection: Connection,
  { group, ticksTopic: topic, sessionTimeout }: ServiceOptions,
  onAssigned: (partitions: number[]) => void,
  signal: AbortSignal,
): Promise<void> {
  const heartbeatInterval = Math.min(sessionTimeout / 6, 1000);
  const consumer = connection.kafka.consumer({
    groupId: group,
    sessionTimeout,
    rebalanceTimeout: 2 * sessionTimeout,
    heartbeatInterval,
    maxWaitTimeInMs: heartbeatInterval / 2,
    metadataMaxAge: 10_000, // how soon added partitions are seen
    allowAutoTopicCreation: false,
    retry: { retries: 5, initialRetryTime: 50, restartOnFailure: () => Promise.resolve(false) },
  });
  consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
    consumer.pause([{ topic }]);
    onAssigned(payload.memberAssignment[topic] ?? []);
  });

  let leave = (): void => undefined;
  try {
    await new Promise<void>((resolve, reject) => {
      signal.addEventListener('abort', (leave = () => resolve()));
      consumer.on(consumer.events.CRASH, ({ payload }) => reject(payload.error));
      consumer
        .connect()
        .then(() => consumer.subscribe({ topic }))
        .then(() => consumer.run({ autoCommit: false, eachBatch: () => Promise.resolve() }))
        .catch(reject);
    });
  } finally {
    signal.removeEventListener('abort', leave);
  }
  await consumer.disconnect(); // leaves the group, so that others need not wait for the session to lapse
}
