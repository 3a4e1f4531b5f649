import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from '@driftline/schema';
import { type Connection, isUnknownTopic } from './connection.ts';
import { rootCause } from './failures.ts';
import { type Broker, createErrorFromCode, createTopicsRequest, exchange } from './kafkajs-internals.ts';

type Settings = Record<string, string | number>;

export interface TopicPlan {
  topic: string;
  /** What the topic cannot do without. */
  settings: Settings;
  /** What it is better with. Managed services refuse some of these. */
  tuning?: Settings;
}

export interface Wanted {
  least: number;
  /** The partitions of a topic that must be created. */
  initial?: number;
  /** Its replicas. By default three, or as many as the cluster has brokers for. */
  replicas?: number;
  warn?: (message: string) => void;
}

/** In ms, for the controller to act. */
const TIMEOUT = 20_000;
const USUAL_REPLICAS = 3;
const BROKERS_DEFAULT = -1;

async function countPartitions(connection: Connection, topic: string): Promise<number> {
  try {
    return (await connection.partitions(topic)).length;
  } catch (error) {
    if (isUnknownTopic(error)) return 0;
    throw error;
  }
}

const listed = (settings: Settings): string[] =>
  Object.entries(settings).map(([name, value]) => `${name}=${value}`);

/** One request. kafkajs would drop the broker's own words, which say what a policy wants. */
async function requestTopic(
  connection: Connection,
  { topic, settings }: TopicPlan,
  shape: { numPartitions: number; replicationFactor: number },
): Promise<void> {
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value: String(value) }));
  const request = createTopicsRequest({ topics: [{ topic, ...shape, configEntries }], timeout: TIMEOUT });
  const send = (broker: Broker): Promise<unknown> =>
    exchange(broker, request, (decoder) =>
      decoder.readArray(() => {
        const [, errorCode, reason] = [decoder.readString(), decoder.readInt16(), decoder.readString()];
        if (errorCode) throw Object.assign(createErrorFromCode(errorCode), reason && { message: reason });
      }),
    );
  await connection.administer(send, { topic: ['Create', topic] });
}

/** Asks for less while the brokers refuse: fewer replicas, then no tuning, then their own default replication. */
async function create(
  connection: Connection,
  { topic, settings, tuning = {} }: TopicPlan,
  { least, initial = least, replicas, warn }: Wanted,
): Promise<void> {
  let replicationFactor = replicas ?? USUAL_REPLICAS;
  let refusal: string | undefined;
  for (;;) {
    try {
      const plan = { topic, settings: refusal === undefined ? { ...settings, ...tuning } : settings };
      await requestTopic(connection, plan, { numPartitions: initial, replicationFactor });
      break;
    } catch (error) {
      const { type, message } = rootCause(error);
      const isRefused = type === 'POLICY_VIOLATION' || type === 'INVALID_CONFIG';
      const isOurChoice = replicas === undefined && replicationFactor !== BROKERS_DEFAULT;
      if (type === 'INVALID_REPLICATION_FACTOR' && isOurChoice && replicationFactor > 1) replicationFactor--;
      else if (isRefused && refusal === undefined && listed(tuning).length > 0) refusal = message;
      else if (isRefused && isOurChoice) [replicationFactor, refusal] = [BROKERS_DEFAULT, undefined];
      else throw error;
    }
  }
  if (refusal !== undefined)
    warn?.(
      `the topic ${quote(topic)} was made without ${listed(tuning).join(' and ')}: the broker said "${refusal}"`,
    );
}

/** Makes a topic have at least `least` partitions, creating it if it is missing. Gives how many it has. */
export async function ensureTopic(connection: Connection, plan: TopicPlan, wanted: Wanted): Promise<number> {
  const { topic, settings } = plan;
  const { least, initial = least } = wanted;
  let count = await countPartitions(connection, topic);
  if (count >= least) return count;

  try {
    if (count === 0) await create(connection, plan, wanted);
    else
      await connection.administer(
        (broker) => broker.createPartitions({ topicPartitions: [{ topic, count: least }], timeout: TIMEOUT }),
        { topic: ['Alter', topic] },
      );
  } catch (error) {
    const { type, message } = rootCause(error);
    if (type === undefined) throw error;
    const configs = listed(settings)
      .map((setting) => ` --config ${setting}`)
      .join('');
    const action = count > 0 ? `--alter --partitions ${least}` : `--create --partitions ${initial}${configs}`;
    // Either says that another process has just done it.
    if (type !== 'TOPIC_ALREADY_EXISTS' && !(type === 'INVALID_PARTITIONS' && count > 0))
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
