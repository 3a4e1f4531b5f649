// What we use of kafkajs beyond its published types, which is why its version is pinned.
import { createRequire } from 'node:module';
import kafkajs, {
  type Admin,
  type Broker as PublishedBroker,
  type CompressionTypes,
  type KafkaConfig,
  type Mechanism,
  type Message,
} from 'kafkajs';

const require = createRequire(import.meta.url);

export interface ProducerIdentity {
  transactionalId?: string;
  producerId: string;
  producerEpoch: number;
}

interface GroupMember {
  groupId: string;
  memberId: string;
}

/** One method for each request of Kafka's protocol. Each throws the response's error, and none retries. */
export interface Broker extends Omit<PublishedBroker, 'produce'> {
  /** Null until the broker has first answered. */
  versions: Partial<Record<number, { maxVersion: number }>> | null;
  connectionPool: {
    send<Decoded>(exchange: {
      request: unknown;
      response: { decode(payload: Buffer): Decoded; parse(decoded: Decoded): Decoded };
    }): Promise<Decoded>;
  };
  findGroupCoordinator(request: {
    groupId: string;
    coordinatorType: number;
  }): Promise<{ coordinator: { host: string; port: number } }>;
  joinGroup(
    request: GroupMember & { sessionTimeout: number; rebalanceTimeout: number; groupProtocols: unknown[] },
  ): Promise<{ generationId: number; leaderId: string; memberId: string; members: { memberId: string }[] }>;
  syncGroup(
    request: GroupMember & {
      generationId: number;
      groupAssignment: { memberId: string; memberAssignment: Buffer }[];
    },
  ): Promise<{ memberAssignment: Buffer }>;
  heartbeat(request: GroupMember & { groupGenerationId: number }): Promise<unknown>;
  leaveGroup(request: GroupMember): Promise<unknown>;
  createPartitions(request: Parameters<Admin['createPartitions']>[0]): Promise<unknown>;
  describeConfigs: Admin['describeConfigs'];
  initProducerId(request: {
    transactionalId?: string;
    transactionTimeout: number;
  }): Promise<ProducerIdentity>;
  produce(
    request: ProducerIdentity & {
      compression: CompressionTypes;
      topicData: {
        topic: string;
        partitions: { partition: number; firstSequence: number; messages: Message[] }[];
      }[];
    },
  ): Promise<{ topics: { partitions: { baseOffset: string }[] }[] }>;
  addOffsetsToTxn(request: ProducerIdentity & { groupId: string }): Promise<unknown>;
  txnOffsetCommit(
    request: ProducerIdentity & {
      groupId: string;
      topics: { topic: string; partitions: { partition: number; offset: string }[] }[];
    },
  ): Promise<unknown>;
  endTxn(request: ProducerIdentity & { transactionResult: boolean }): Promise<unknown>;
  listOffsets(request: {
    isolationLevel: number;
    topics: { topic: string; partitions: { partition: number; timestamp: number }[] }[];
  }): Promise<{ responses: { partitions: { offset: string }[] }[] }>;
}

const BrokerClient = require('kafkajs/src/broker') as new (parts: object) => Broker;
const ConnectionPool = require('kafkajs/src/network/connectionPool') as new (settings: object) => unknown;
const logger = new kafkajs.Kafka({ brokers: [], logLevel: kafkajs.logLevel.NOTHING }).logger();

/** A client of the one broker at `host:port`, not yet connected. It has a socket for fetches, and one for the rest. */
export function createBroker(address: string, settings: Omit<KafkaConfig, 'brokers'>): Broker {
  const colon = address.lastIndexOf(':');
  const place = { host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
  const connectionPool = new ConnectionPool({ ...place, ...settings, clientId: 'driftline', logger });
  return new BrokerClient({ connectionPool, logger });
}

type PasswordLogin = (user: { username: string; password: string }) => Mechanism['authenticationProvider'];
export const passwordLogins = {
  plain: require('kafkajs/src/broker/saslAuthenticator/plain') as PasswordLogin,
  'scram-sha-256': require('kafkajs/src/broker/saslAuthenticator/scram256') as PasswordLogin,
  'scram-sha-512': require('kafkajs/src/broker/saslAuthenticator/scram512') as PasswordLogin,
};

export interface Encoder {
  buffer: Buffer;
  writeBoolean(value: boolean): this;
  writeInt32(value: number): this;
  writeUVarInt(value: number): this;
  writeUVarIntString(value: string): this;
  writeBuffer(value: Buffer): this;
  writeString(value: string): this;
  writeBytes(value: Buffer): this;
  writeArray(items: (string | Encoder)[]): this;
}
export const Encoder = require('kafkajs/src/protocol/encoder') as new () => Encoder;

export interface Decoder {
  readBoolean(): boolean;
  readInt16(): number;
  readInt32(): number;
  readInt64(): { toString(): string };
  readVarInt(): number;
  readUVarInt(): number;
  readString(): string;
  readVarIntString(): string | null;
  readUVarIntString(): string | null;
  readBytes(length?: number): Buffer | null;
  readUVarIntArray<Item>(readItem: () => Item): Item[];
  readArray<Item>(readItem: () => Item): Item[];
}
export const Decoder = require('kafkajs/src/protocol/decoder') as new (buffer: Buffer) => Decoder;

export interface Request {
  apiKey: number;
  apiVersion: number;
  apiName: string;
  encode(): Encoder | Promise<Encoder>;
}

/** Sends a request whose reply kafkajs cannot read, or reads wrongly. `read` starts after the throttle time. */
export async function exchange<Reply>(
  broker: Broker,
  request: Request,
  read: (decoder: Decoder) => Reply,
): Promise<Reply> {
  const decode = (payload: Buffer): { clientSideThrottleTime: number; decoder: Decoder } => {
    const decoder = new Decoder(payload);
    return { clientSideThrottleTime: decoder.readInt32(), decoder };
  };
  const response = { decode, parse: (decoded: ReturnType<typeof decode>) => decoded };
  return read((await broker.connectionPool.send({ request, response })).decoder);
}

export const addPartitionsRequest =
  require('kafkajs/src/protocol/requests/addPartitionsToTxn/v1/request') as (
    request: ProducerIdentity & { topics: { topic: string; partitions: number[] }[] },
  ) => Request;

export const createTopicsRequest = require('kafkajs/src/protocol/requests/createTopics/v3/request') as (
  request: Parameters<Admin['createTopics']>[0],
) => Request;

export const fetchRequest = require('kafkajs/src/protocol/requests/fetch/v11/request') as (request: {
  replicaId: number;
  maxWaitTime: number;
  minBytes: number;
  maxBytes: number;
  isolationLevel: number;
  topics: {
    topic: string;
    partitions: { partition: number; currentLeaderEpoch: number; fetchOffset: number; maxBytes: number }[];
  }[];
}) => Request;

export const { createErrorFromCode } = require('kafkajs/src/protocol/error') as {
  createErrorFromCode: (code: number) => Error;
};

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

// With nothing queued, each connection sets itself a timer of negative length, over and over: an idle process
// spins, and newer Node prints a warning.
const { prototype: queue } = require('kafkajs/src/network/requestQueue') as { prototype: RequestQueue };
const schedule = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function (): void {
  if (this.pending.length > 0) schedule.call(this);
};
