import { setTimeout as sleep } from 'node:timers/promises';
import { quote, UsageError } from '@driftline/schema';
import type { Connection } from './connection.ts';
import { rootCause } from './failures.ts';
import type { ServiceOptions } from './options.ts';

const HOUR = 3_600_000;

export interface TopicPlan {
  topic: string;
  settings: Record<string, string | number>;
}

/** The topics that a group writes. All but `symbols` have one partition for each of the ticks topic. */
export function topicsOf({
  group,
  estimatesTopic,
}: ServiceOptions): Record<'estimates' | 'state' | 'rejects' | 'symbols', TopicPlan> {
  return {
    // Every estimate for a week, and each symbol's latest for good.
    estimates: {
      topic: estimatesTopic,
      settings: { 'cleanup.policy': 'compact', 'min.compaction.lag.ms': 7 * 24 * HOUR },
    },
    // The active segment is never compacted, and a restore reads all of it.
    state: {
      topic: `${group}.state`,
      settings: { 'cleanup.policy': 'compact', 'segment.bytes': 2 ** 25, 'segment.ms': HOUR },
    },
    rejects: {
      topic: `${group}.rejects`,
      settings: { 'cleanup.policy': 'delete', 'retention.ms': 30 * 24 * HOUR },
    },
    symbols: {
      topic: `${group}.symbols`,
      settings: { 'cleanup.policy': 'delete', 'retention.ms': -1, 'retention.bytes': -1 },
    },
  };
}

async function countPartitions(connection: Connection, topic: string): Promise<number> {
  try {
    return (await connection.partitions(topic)).length;
  } catch (error) {
    if (rootCause(error).type === 'UNKNOWN_TOPIC_OR_PARTITION') return 0;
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

  const admin = await connection.admin();
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value: String(value) }));
  try {
    if (count > 0) await admin.createPartitions({ topicPartitions: [{ topic, count: least }] });
    // Replication is left to the brokers' default. kafkajs's wait for leaders races with KRaft, so we poll.
    else
      await admin.createTopics({
        topics: [{ topic, numPartitions: initial, configEntries }],
        waitForLeaders: false,
        timeout: 20_000,
      });
  } catch (error) {
    const { type, message } = rootCause(error);
    if (type === undefined || /TIMED_OUT|NOT_CONTROLLER/.test(type)) throw error;
    const configs = configEntries.map(({ name, value }) => ` --config ${name}=${value}`).join('');
    const action = count > 0 ? `--alter --partitions ${least}` : `--create --partitions ${initial}${configs}`;
    // INVALID_PARTITIONS: another process has just added them.
    if (type !== 'INVALID_PARTITIONS')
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

/** Creates what is missing of the service's topics, and adds partitions to follow the ticks topic. */
export async function ensureServiceTopics(connection: Connection, options: ServiceOptions): Promise<void> {
  const { estimates, state, rejects, symbols } = topicsOf(options);
  const ticks = { topic: options.ticksTopic, settings: {} };
  const names = [ticks, estimates, state, rejects, symbols].map(({ topic }) => topic);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new UsageError(`the topic ${quote(twice)} cannot serve two purposes`);

  const least = await ensureTopic(connection, ticks, { least: 1, initial: options.partitions });
  for (const plan of [estimates, state, rejects]) await ensureTopic(connection, plan, { least });
  await ensureTopic(connection, symbols, { least: 1 });
}
