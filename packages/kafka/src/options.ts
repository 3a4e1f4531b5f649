// Apart from the rest, so that a command can declare its options without loading kafkajs.
import { listOf, numeric, option, type OptionsOut, parseDuration, parsedBy, toggle } from '@driftline/schema';
import * as z from 'zod';

const address = z.string().refine((text) => {
  const port = Number(/^[\w.-]+:(\d+)$/.exec(text)?.[1]);
  return port > 0 && port < 2 ** 16;
}, 'expected HOST:PORT');

/** Kafka allows 249 characters; this leaves room for the suffixes of a group's own topics. */
const name = z
  .string()
  .regex(/^(?!\.\.?$)[\w.-]{1,230}$/, 'expected letters, digits, dots, dashes and underscores');

/** A span of wall time, in milliseconds. */
export const wallTime = parsedBy((text) => {
  const span = parseDuration(text);
  return span && 'milliseconds' in span ? span.milliseconds : undefined;
}, 'expected a span such as 10s, 5m, 6h or 1d');

export const connectionOptions = {
  brokers: option(listOf(address).prefault('127.0.0.1:9092'), {
    value: 'HOST:PORT,…',
    help: 'Kafka brokers (default: 127.0.0.1:9092)',
  }),
  brokerTimeout: option(wallTime.prefault('10m'), {
    value: 'SPAN',
    help: 'how long to wait out a broker that fails after the start (default: 10m)',
  }),
  tls: option(toggle, { help: 'connect to the brokers with TLS' }),
  tlsCa: option(z.string().optional(), { value: 'FILE', help: 'PEM certificates to trust; implies --tls' }),
  tlsCert: option(z.string().optional(), { value: 'FILE', help: 'PEM client certificate; implies --tls' }),
  tlsKey: option(z.string().optional(), { value: 'FILE', help: 'PEM key of the client certificate' }),
  sasl: option(z.enum(['plain', 'scram-sha-256', 'scram-sha-512', 'oauthbearer']).optional(), {
    value: 'MECHANISM',
    help: 'log in with plain, scram-sha-256, scram-sha-512 or oauthbearer',
  }),
  saslUser: option(z.string().optional(), { value: 'NAME', help: 'the SASL user' }),
  saslPasswordFile: option(z.string().optional(), {
    value: 'FILE',
    help: 'holds the SASL password; or set DRIFTLINE_SASL_PASSWORD',
  }),
  saslTokenFile: option(z.string().optional(), {
    value: 'FILE',
    help: 'holds the token for oauthbearer, and is read at each login',
  }),
  cleartextPassword: option(toggle, { help: 'allow --sasl plain or oauthbearer without TLS' }),
};
export type ConnectionOptions = OptionsOut<typeof connectionOptions>;

/** What a reader of estimates needs. */
export const estimatesTopicOptions = {
  ...connectionOptions,
  estimatesTopic: option(name.default('driftline.estimates'), {
    value: 'NAME',
    help: 'the topic of estimates',
  }),
};
export type EstimatesTopicOptions = OptionsOut<typeof estimatesTopicOptions>;

const ticksTopicOptions = {
  ...connectionOptions,
  ticksTopic: option(name.default('driftline.ticks'), { value: 'NAME', help: 'the topic of ticks' }),
  partitions: option(numeric(z.int().min(1).max(1000)).default(4), {
    value: 'N',
    help: 'partitions of the ticks topic, if it must be created',
  }),
  replicas: option(numeric(z.int().min(1).max(100)).optional(), {
    value: 'N',
    help: 'replicas of each topic that must be created (default: 3, or one for each broker if there are fewer)',
  }),
};

export const publisherOptions = {
  ...ticksTopicOptions,
  partitioner: option(z.enum(['java', 'librdkafka']).default('java'), {
    value: 'NAME',
    help: "hash symbols to partitions as java (and kafkajs) or librdkafka does: match the topic's other producers",
  }),
  ticksPerRecord: option(numeric(z.int().min(1).max(10_000)).default(100), {
    value: 'N',
    help: "send up to this many of a symbol's waiting ticks as one array",
  }),
};
export type PublisherOptions = OptionsOut<typeof publisherOptions>;

export const serviceOptions = {
  ...ticksTopicOptions,
  ...estimatesTopicOptions,
  group: option(name.default('driftline'), {
    value: 'NAME',
    help: 'the consumer group, which also names the topics NAME.state, NAME.symbols, NAME.routed and NAME.rejects',
  }),
  sessionTimeout: option(wallTime.prefault('15s'), {
    value: 'SPAN',
    help: 'how long a silent process keeps its partitions (default: 15s)',
  }),
  skipLostTicks: option(toggle, { help: 'go on past ticks that were deleted unread, truncated or corrupt' }),
  untilEnd: option(toggle, { help: 'stop at the present end of the ticks topic' }),
};
export type ServiceOptions = OptionsOut<typeof serviceOptions>;
