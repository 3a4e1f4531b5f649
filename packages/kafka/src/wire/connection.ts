import { setMaxListeners } from 'node:events';
import type { ConnectionOptions } from '../options.ts';
import { BrokerPool } from './broker-pool.ts';
import { delay } from './delay.ts';
import { gaveUp, isRetriable, TransientError, rootCause, type TroubleListener } from './failures.ts';
import { type Broker, createErrorFromCode } from './kafkajs-internals.ts';
import { type Leader, type Metadata, readMetadata } from './metadata.ts';
import { nameMissingAcl, type Needs } from './permissions.ts';
import { readTopicId } from './topic-id.ts';

/** Places in a partition's log. `stable` is where committed records end, short of any open transaction. */
const BOUNDS = {
  start: { timestamp: -2, isolationLevel: 0 },
  stable: { timestamp: -1, isolationLevel: 1 },
  end: { timestamp: -1, isolationLevel: 0 },
};
const LEADER_NOT_AVAILABLE = 5;
/** A request that is still unsettled after this many seconds is trouble. */
const STALL = 3;
/** How often the other brokers are asked whether a leader in use still leads, in ms. */
const RECHECK = 10_000;

/** Who must answer: a partition's leader, a coordinator, the controller, or any broker. */
export type Target =
  | { topic: string; partition: number }
  | { group: string }
  | { transactionalId: string }
  | 'controller'
  | 'any';

export interface Rules extends Needs {
  /** Of the errors that allow another try, those that get one. By default, all. */
  retry?: (error: unknown) => boolean;
  /** Whether a healthy broker may hold the request for long. */
  slow?: boolean;
}

export const isUnknownTopic = (error: unknown): boolean =>
  rootCause(error).type === 'UNKNOWN_TOPIC_OR_PARTITION';

/**
 * Requests to a cluster, for one piece of work. Each follows its leader or coordinator, and is repeated through
 * transient errors for up to `--broker-timeout`, as in the Java client.
 */
export class Connection {
  private readonly pool: BrokerPool;
  private readonly closing = new AbortController();
  private readonly leaders = new Map<string, Leader[]>();
  private readonly coordinators = new Map<string, string>();
  /** How many requests have stalled, and whether `onTrouble` was last told of a stall. */
  private stalled = 0;
  private told = false;
  /** The slow brokers that the others are being asked about. */
  private readonly suspects = new Set<string>();
  /** By topic and leader, when the others are next to be asked about it. */
  private readonly rechecks = new Map<string, number>();

  constructor(
    private readonly options: ConnectionOptions,
    private readonly signal?: AbortSignal,
    private readonly onTrouble?: TroubleListener,
  ) {
    this.pool = new BrokerPool(options);
    setMaxListeners(0, this.closing.signal);
    signal?.addEventListener('abort', this.onAbort);
    if (signal?.aborted) this.close();
  }

  /** Fails every request, at once. */
  close(cause = 'the connection is closed'): void {
    this.signal?.removeEventListener('abort', this.onAbort);
    this.closing.abort(new TransientError(cause));
    this.pool.close();
  }

  async request<Reply>(
    target: Target,
    send: (broker: Broker) => Promise<Reply>,
    { retry = () => true, slow = false, ...needs }: Rules = {},
  ): Promise<Reply> {
    const started = performance.now();
    let address: string | undefined;
    let failure: string | undefined;
    // Counted by a timer, so that time in which this process was busy or frozen is not blamed on a broker.
    let seconds = 0;
    const watch = setInterval(() => {
      if (address) void this.dropIfFenced(address);
      if ((slow && !failure) || ++seconds !== STALL) return;
      this.stalled++;
      this.tell(failure ?? `${address ?? 'Kafka'} does not answer`);
    }, 1000);

    let succeeded = false;
    try {
      for (let pause = 1; ; pause = Math.min(pause * 1.5, 1000)) {
        try {
          address = await this.locate(target);
          const reply = await (address ? this.pool.ask(address, send) : this.pool.askAny(send));
          succeeded = true;
          return reply;
        } catch (error) {
          this.closing.signal.throwIfAborted();
          nameMissingAcl(
            error,
            typeof target === 'string' ? needs : { ...target, topic: undefined, ...needs },
          );
          if (!isRetriable(error) || !retry(error)) throw error;
          const { type, message } = rootCause(error);
          [address, failure] = [undefined, `${placeOf(target)}${message}`];
          const elapsed = performance.now() - started;
          if (elapsed > this.options.brokerTimeout) throw gaveUp(elapsed, failure);
          // That one only says that the last transaction is still ending, which takes milliseconds.
          if (type !== 'CONCURRENT_TRANSACTIONS') {
            this.forgetRoutes();
            pause = Math.max(pause, 50);
          }
          await delay(pause, this.closing.signal);
        }
      }
    } finally {
      clearInterval(watch);
      if (seconds >= STALL) this.stalled--;
      if (succeeded && this.stalled === 0) this.tell(undefined);
    }
  }

  /** The cluster's brokers, and a topic's leaders, asked afresh. It throws if there is no such topic. */
  metadata(topic?: string): Promise<Metadata> {
    return this.request('any', (broker) => this.learn(broker, topic), {
      topic: topic === undefined ? undefined : ['Describe', topic],
      retry: (error) => !isUnknownTopic(error),
    });
  }

  /** A topic's partitions, asked afresh. */
  async partitions(topic: string): Promise<number[]> {
    return [...(await this.metadata(topic)).leaders.keys()];
  }

  /** What tells a topic from an earlier one of its name, if the cluster keeps that. */
  topicId(topic: string): Promise<string | undefined> {
    return this.request('any', (broker) => readTopicId(broker, topic), {
      topic: ['Describe', topic],
      retry: (error) => !isUnknownTopic(error),
    });
  }

  /** A partition's leader, as last heard of. */
  async leader(topic: string, partition: number): Promise<Required<Leader>> {
    const leaders =
      this.leaders.get(topic) ?? (await this.pool.askAny((broker) => this.learn(broker, topic))).leaders;
    const { address, epoch = -1 } = leaders.at(partition) ?? {};
    if (address === undefined) throw createErrorFromCode(LEADER_NOT_AVAILABLE);
    return { address, epoch };
  }

  /** A change to topics. Any broker passes it to the controller, unless the cluster still runs on ZooKeeper. */
  async administer<Reply>(send: (broker: Broker) => Promise<Reply>, needs: Needs): Promise<Reply> {
    const misdirected = (error: unknown): boolean => rootCause(error).type === 'NOT_CONTROLLER';
    try {
      return await this.request('any', send, { ...needs, retry: (error) => !misdirected(error) });
    } catch (error) {
      if (!misdirected(error)) throw error;
      return this.request('controller', send, needs);
    }
  }

  async offset(topic: string, partition: number, bound: keyof typeof BOUNDS): Promise<number> {
    const { timestamp, isolationLevel } = BOUNDS[bound];
    const topics = [{ topic, partitions: [{ partition, timestamp }] }];
    const { responses } = await this.request(
      { topic, partition },
      (leader) => leader.listOffsets({ isolationLevel, topics }),
      { topic: ['Describe', topic] },
    );
    return Number(responses[0].partitions[0].offset);
  }

  private readonly onAbort = (): void => this.close();

  private tell(cause: string | undefined): void {
    if (this.told !== (cause !== undefined)) this.onTrouble?.(cause);
    this.told = cause !== undefined;
  }

  private async learn(broker: Broker, topic?: string): Promise<Metadata> {
    const metadata = await readMetadata(broker, topic);
    this.pool.learn(metadata.brokers);
    if (topic) this.leaders.set(topic, metadata.leaders);
    return metadata;
  }

  private async locate(target: Target): Promise<string | undefined> {
    if (target === 'any') return undefined;
    if (target === 'controller') return (await this.pool.askAny(readMetadata)).controller;
    if ('topic' in target) {
      const { address } = await this.leader(target.topic, target.partition);
      void this.recheckLeader(target.topic, address);
      return address;
    }

    const [coordinatorType, groupId] = 'group' in target ? [0, target.group] : [1, target.transactionalId];
    const key = `${coordinatorType} ${groupId}`;
    if (!this.coordinators.has(key)) {
      const { coordinator } = await this.pool.askAny((broker) =>
        broker.findGroupCoordinator({ groupId, coordinatorType }),
      );
      this.coordinators.set(key, `${coordinator.host}:${coordinator.port}`);
    }
    return this.coordinators.get(key);
  }

  private forgetRoutes(): void {
    this.leaders.clear();
    this.coordinators.clear();
    this.pool.rotate();
  }

  /** The cluster as a broker other than this one sees it, if any answers. */
  private async askOthers(address: string, topic?: string): Promise<Metadata | undefined> {
    const others = this.pool.addresses.filter((other) => other !== address);
    if (others.length === 0) return undefined;
    return this.pool.askAny((broker) => readMetadata(broker, topic), others).catch(() => undefined);
  }

  /** A hung broker keeps its sockets open. Once the cluster has moved its work, there is no reply to wait for. */
  private async dropIfFenced(address: string): Promise<void> {
    if (this.suspects.has(address)) return;
    this.suspects.add(address);
    const metadata = await this.askOthers(address);
    this.suspects.delete(address);
    if (metadata?.brokers.includes(address) === false)
      this.pool.drop(address, `${address} has left the cluster`);
  }

  /**
   * A leader that is cut off from the controller does not hear that it was deposed, and answers every fetch with
   * nothing new. As in the Java client, metadata is renewed unasked, and only a later epoch counts.
   */
  private async recheckLeader(topic: string, address: string): Promise<void> {
    const key = `${topic} ${address}`;
    const due = this.rechecks.get(key);
    if (due !== undefined && performance.now() < due) return;
    this.rechecks.set(key, performance.now() + RECHECK);
    if (due === undefined) return;
    const metadata = await this.askOthers(address, topic);
    const known = this.leaders.get(topic) ?? [];
    metadata?.leaders.forEach((leader, partition) => {
      if (partition in known && leader.epoch > known[partition].epoch) known[partition] = leader;
    });
  }
}

function placeOf(target: Target): string {
  return typeof target === 'object' && 'topic' in target ? `${target.topic}/${target.partition}: ` : '';
}

/** Runs `work` on a connection of its own. */
export async function withConnection<Result>(
  options: ConnectionOptions,
  signal: AbortSignal | undefined,
  work: (connection: Connection) => Promise<Result>,
  onTrouble?: TroubleListener,
): Promise<Result> {
  const connection = new Connection(options, signal, onTrouble);
  try {
    return await work(connection);
  } finally {
    connection.close();
  }
}
