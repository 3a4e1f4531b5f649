import { quote, UsageError } from '@driftline/schema';
import kafkajs from 'kafkajs';
import type { ServiceOptions } from '../options.ts';
import type { Connection } from '../wire/connection.ts';
import type { TopicPlan } from '../wire/create-topic.ts';
import { rootCause } from '../wire/failures.ts';
import { topicsOf } from './topics.ts';

/** The settings under which a broker deletes records. Others are the operator's to tune. */
const DELETING = ['cleanup.policy', 'retention.ms', 'retention.bytes'];

/** A state topic that was made with the brokers' default of one replica. */
async function checkReplicas(connection: Connection, options: ServiceOptions): Promise<string | undefined> {
  const { topic } = topicsOf(options).state;
  const { brokers, replicas } = await connection.metadata(topic);
  if (replicas > 1 || brokers.length === 1 || options.replicas === 1) return undefined;
  return `the topic ${quote(topic)} has one replica, so one broker's disk holds the state; add more with kafka-reassign-partitions.sh`;
}

/**
 * Topics that someone else made may delete what we must keep. Where that is state, this throws; otherwise it gives
 * warnings.
 */
export async function checkTopicSettings(connection: Connection, options: ServiceOptions): Promise<string[]> {
  const wrongSetting = async ({ topic, settings }: TopicPlan, harm: string): Promise<string | undefined> => {
    const configNames = DELETING.filter((name) => name in settings);
    const { resources } = await connection.request('any', (broker) =>
      broker.describeConfigs({
        resources: [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: topic, configNames }],
        includeSynonyms: false,
      }),
    );
    const wrong = resources[0].configEntries.find(
      ({ configName, configValue }) => configValue !== String(settings[configName]),
    );
    if (!wrong) return undefined;
    const { configName: name, configValue: value } = wrong;
    const remedy = `kafka-configs.sh --alter --topic ${topic} --add-config ${name}=${settings[name]}`;
    return `the topic ${quote(topic)} has ${name}=${value}, which ${harm}; run ${remedy}`;
  };

  const { estimates, state, routed, symbols } = topicsOf(options);
  const uncompacted = (topic: string): TopicPlan => ({ topic, settings: { 'cleanup.policy': 'delete' } });
  try {
    const refusal =
      (await wrongSetting(state, 'would lose state')) ??
      (await wrongSetting(symbols, 'would lose state')) ??
      (await wrongSetting(uncompacted(routed.topic), 'would lose ticks'));
    if (refusal) throw new UsageError(refusal);
    return [
      await wrongSetting(uncompacted(options.ticksTopic), 'can remove ticks before they are read'),
      await wrongSetting(estimates, "lets a quiet symbol's latest estimate expire"),
      await checkReplicas(connection, options),
    ].filter((warning) => warning !== undefined);
  } catch (error) {
    if (rootCause(error).type !== 'TOPIC_AUTHORIZATION_FAILED') throw error;
    return ['the settings of the topics are unchecked, for want of the DescribeConfigs permission'];
  }
}
