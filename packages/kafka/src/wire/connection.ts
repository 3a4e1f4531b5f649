import { connect as connectPlain, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { UsageError } from '@driftline/schema';
import kafkajs, { type Admin, type ISocketFactoryArgs, type Kafka } from 'kafkajs';
import { rootCause, whenReady } from './failures.ts';
import type { Broker, Cluster } from './kafkajs-internals.ts';
import type { ConnectionOptions } from '../options.ts';
import { securityOf } from './security.ts';

/** Places in a partition's log. `stable` is where committed records end, short of any open transaction. */
const BOUNDS = {
  start: { timestamp: -2, isolationLevel: 0 },
  stable: { timestamp: -1, isolationLevel: 1 },
  end: { timestamp: -1, isolationLevel: 0 },
};

/**
 * Sockets to a cluster, for one piece of work. Nothing here recovers from an error: the work closes the
 * connection and starts again on a new one, which is the only recovery that is easy to get right.
 */
export class Connection {
  readonly kafka: Kafka;
  private cluster!: Cluster;
  private readonly sockets = new Set<Socket>();
  /** The topics whose leaders are known, or being asked for. */
  private readonly topics = new Map<string, Promise<void>>();
  private closed = false;

  constructor(
    options: ConnectionOptions,
    private readonly signal?: AbortSignal,
  ) {
    this.kafka = new kafkajs.Kafka({
      clientId: 'driftline',
      brokers: options.brokers,
      ...securityOf(options),
      connectionTimeout: 10_000,
      retry: { retries: options.brokers.length, initialRetryTime: 20 }, // each try takes the next address
      logLevel: kafkajs.logLevel.NOTHING,
      socketFactory: (target) => this.openSocket(target),
    });
    // An assigner is the one published way to reach the cluster object. This consumer never runs.
    this.kafka.consumer({
      groupId: 'unused',
      allowAutoTopicCreation: false,
      partitionAssigners: [
        (context) => {
          this.cluster = context.cluster as unknown as Cluster;
          return kafkajs.PartitionAssigners.roundRobin(context);
        },
      ],
    });
    signal?.addEventListener('abort', this.close);
  }

  private openSocket({ host, port, ssl, onConnect }: ISocketFactoryArgs): Socket {
    if (this.closed || this.signal?.aborted) throw new Error('the connection is closed');
    const socket = ssl
      ? connectTls({ host, port, servername: isIP(host) ? undefined : host, ...ssl }, onConnect)
      : connectPlain({ host, port }, onConnect);
    this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
    return socket.setNoDelay().setKeepAlive(true, 60_000);
  }

  /** Fails every request in flight, at once. kafkajs's own disconnect waits for a broker that may never answer. */
  readonly close = (): void => {
    this.closed = true;
    this.signal?.removeEventListener('abort', this.close);
    for (const socket of this.sockets) socket.destroy(new Error('the connection is closed'));
  };

  /** A topic's partitions, asked afresh. */
  async partitions(topic: string): Promise<number[]> {
    await this.learn(topic);
    await this.cluster.refreshMetadata();
    return this.cluster.findTopicPartitionMetadata(topic).map((_, partition) => partition);
  }

  private async learn(topic: string): Promise<void> {
    await this.cluster.connect();
    await this.cluster.addTargetTopic(topic);
  }

  async leader(topic: string, partition: number): Promise<Broker> {
    if (!this.topics.has(topic)) this.topics.set(topic, this.learn(topic));
    await this.topics.get(topic);
    const [nodeId] = Object.keys(this.cluster.findLeaderForPartitions(topic, [partition]));
    return this.cluster.findBroker({ nodeId });
  }

  async admin(): Promise<Admin> {
    const admin = this.kafka.admin();
    await admin.connect();
    return admin;
  }

  async anyBroker(): Promise<Broker> {
    await this.cluster.connect();
    await this.cluster.refreshMetadataIfNecessary();
    return this.cluster.findControllerBroker();
  }

  async coordinator(kind: 'group' | 'transaction', id: string): Promise<Broker> {
    const broker = await this.anyBroker();
    const request = { groupId: id, coordinatorType: kind === 'group' ? 0 : 1 };
    const { coordinator } = await whenReady(() => broker.findGroupCoordinator(request));
    return this.cluster.findBroker({ nodeId: String(coordinator.nodeId) });
  }

  async offset(topic: string, partition: number, bound: keyof typeof BOUNDS): Promise<number> {
    const { timestamp, isolationLevel } = BOUNDS[bound];
    const leader = await this.leader(topic, partition);
    const { responses } = await leader.listOffsets({
      isolationLevel,
      topics: [{ topic, partitions: [{ partition, timestamp }] }],
    });
    return Number(responses[0].partitions[0].offset);
  }
}

/** Runs `work` on a connection of its own. */
export async function withConnection<Result>(
  options: ConnectionOptions,
  signal: AbortSignal | undefined,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const connection = new Connection(options, signal);
  try {
    return await work(connection);
  } finally {
    connection.close();
  }
}

/** Fails in one line unless a broker answers. A wrong address at the start is not worth waiting out. */
export async function checkReachable(options: ConnectionOptions, signal?: AbortSignal): Promise<void> {
  try {
    await withConnection(options, signal, (connection) => connection.anyBroker());
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (signal?.aborted) return;
    const { message, name } = rootCause(error);
    const hint = /Closed|Timeout/.test(name) ? ' (does the listener need --tls or --sasl?)' : '';
    throw new Error(`cannot connect to Kafka at ${options.brokers.join()}: ${message}${hint}`, {
      cause: error,
    });
  }
}
