// What we use of kafkajs beyond its published types, which is why its version is pinned.
import { createRequire } from 'node:module';
import type { Broker as PublishedBroker, Cluster as PublishedCluster, Message } from 'kafkajs';

const require = createRequire(import.meta.url);

export interface ProducerIdentity {
  transactionalId?: string;
  producerId: string;
  producerEpoch: number;
}

/** One method for each request of Kafka's protocol. Each throws the response's error, and none retries. */
export interface Broker extends Omit<PublishedBroker, 'produce'> {
  connectionPool: {
    send<Decoded>(exchange: {
      request: unknown;
      response: { decode(payload: Buffer): Decoded; parse(decoded: Decoded): Decoded };
    }): Promise<Decoded>;
  };
  findGroupCoordinator(request: {
    groupId: string;
    coordinatorType: number;
  }): Promise<{ coordinator: { nodeId: number } }>;
  initProducerId(request: {
    transactionalId?: string;
    transactionTimeout: number;
  }): Promise<ProducerIdentity>;
  produce(
    request: ProducerIdentity & {
      topicData: {
        topic: string;
        partitions: { partition: number; firstSequence: number; messages: Message[] }[];
      }[];
    },
  ): Promise<unknown>;
  addPartitionsToTxn(
    request: ProducerIdentity & { topics: { topic: string; partitions: number[] }[] },
  ): Promise<unknown>;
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

export interface Cluster extends Omit<PublishedCluster, 'findBroker' | 'findControllerBroker'> {
  findBroker(node: { nodeId: string }): Promise<Broker>;
  findControllerBroker(): Promise<Broker>;
}

export interface Decoder {
  readInt16(): number;
  readInt32(): number;
  readInt64(): { toString(): string };
  readString(): string;
  readBytes(): Buffer | null;
  readArray<Item>(readItem: () => Item): Item[];
}
export const Decoder = require('kafkajs/src/protocol/decoder') as new (buffer: Buffer) => Decoder;

export const fetchRequest = require('kafkajs/src/protocol/requests/fetch/v11/request') as (request: {
  replicaId: number;
  maxWaitTime: number;
  minBytes: number;
  maxBytes: number;
  isolationLevel: number;
  topics: { topic: string; partitions: { partition: number; fetchOffset: number; maxBytes: number }[] }[];
}) => unknown;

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
