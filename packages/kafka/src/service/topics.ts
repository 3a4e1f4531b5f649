import { quote, UsageError } from '@driftline/schema';
import type { ServiceOptions } from '../options.ts';
import type { Connection } from '../wire/connection.ts';
import { ensureTopic, type TopicPlan } from '../wire/create-topic.ts';

const HOUR = 3_600_000;

/** The topics that a group writes. All but `symbols` have one partition for each of the ticks topic. */
export function topicsOf({
  group,
  estimatesTopic,
}: ServiceOptions): Record<'estimates' | 'state' | 'routed' | 'rejects' | 'symbols', TopicPlan> {
  return {
    // Every estimate for a week, and each symbol's latest for good.
    estimates: {
      topic: estimatesTopic,
      settings: { 'cleanup.policy': 'compact' },
      tuning: { 'min.compaction.lag.ms': 7 * 24 * HOUR },
    },
    // The active segment is never compacted, and a restore reads all of it.
    state: {
      topic: `${group}.state`,
      settings: { 'cleanup.policy': 'compact' },
      tuning: { 'segment.bytes': 2 ** 25, 'segment.ms': HOUR },
    },
    // Read within moments, unless the group stops just then.
    routed: {
      topic: `${group}.routed`,
      settings: { 'cleanup.policy': 'delete', 'retention.ms': 30 * 24 * HOUR },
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

/** Creates what is missing of the service's topics, and adds partitions to follow the ticks topic. */
export async function ensureServiceTopics(
  connection: Connection,
  options: ServiceOptions,
  warn: (message: string) => void,
): Promise<void> {
  const { estimates, state, routed, rejects, symbols } = topicsOf(options);
  const ticks = { topic: options.ticksTopic, settings: {} };
  const names = [ticks, estimates, state, routed, rejects, symbols].map(({ topic }) => topic);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new UsageError(`the topic ${quote(twice)} cannot serve two purposes`);

  const common = { replicas: options.replicas, warn };
  const least = await ensureTopic(connection, ticks, { ...common, least: 1, initial: options.partitions });
  for (const plan of [estimates, state, routed, rejects])
    await ensureTopic(connection, plan, { ...common, least });
  await ensureTopic(connection, symbols, { ...common, least: 1 });
}
