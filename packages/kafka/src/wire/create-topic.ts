import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from '@driftline/schema';
import { type Connection, isUnknownTopic } from './connection.ts';
import { rootCause } from './failures.ts';

export interface TopicPlan {
  topic: string;
  settings: Record<string, string | number>;
}

async function countPartitions(connection: Connection, topic: string): Promise<number> {
  try {
    return (await connection.partitions(topic)).length;
  } catch (error) {
    if (isUnknownTopic(error)) return 0;
    throw error;
  }
}

/** Makes a topic have at least `least` partitions, creating it with `initial` if it is missing. Gives how many it has. */
export async function ensureTopic(
  connection: Connection,
  { topic, settings }: TopicPlan,
  { least, initial = least }: { least: number; initial?: number },
): Promise<number> {
  let count = await countPartitions(connection, topic);
  if (count >= least) return count;

  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value: String(value) }));
  try {
    const timeout = 20_000;
    // Replication is left to the brokers' default.
    const topics = [{ topic, numPartitions: initial, configEntries }];
    await connection.administer(
      (broker) =>
        count > 0
          ? broker.createPartitions({ topicPartitions: [{ topic, count: least }], timeout })
          : broker.createTopics({ topics, timeout }),
      { topic: [count > 0 ? 'Alter' : 'Create', topic] },
    );
  } catch (error) {
    const { type, message } = rootCause(error);
    if (type === undefined) throw error;
    const configs = configEntries.map(({ name, value }) => ` --config ${name}=${value}`).join('');
    const action = count > 0 ? `--alter --partitions ${least}` : `--create --partitions ${initial}${configs}`;
    // Either says that another process has just done it.
    if (type !== 'TOPIC_ALREADY_EXISTS' && type !== 'INVALID_PARTITIONS')
      throw new Error(
        `cannot set up the topic ${quote(topic)} (${message}); run kafka-topics.sh --topic ${topic} ${action}`,
        { cause: error },
      );
  }
  for (let tries = 0; (count = await countPartitions(connection, topic)) < least; tries++) {
    if (tries === 200) throw new Error(`the topic ${quote(topic)} did not appear with ${least} partitions`);
    await sleep(100);
  }
  return count;
}
