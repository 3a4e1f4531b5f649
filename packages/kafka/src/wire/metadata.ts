// Version 7 of the Metadata request. kafkajs stops at 6, which has no leader epochs; it also asks for every topic when
// it needs none, and fails the whole reply for one partition without a leader.
import { type Broker, createErrorFromCode, Encoder, exchange } from './kafkajs-internals.ts';

export interface Leader {
  /** Its `host:port`, or undefined while the partition has none. */
  address?: string;
  epoch: number;
}

export interface Metadata {
  /** The `host:port` of each broker that the cluster counts as alive. */
  brokers: string[];
  controller?: string;
  /** By partition, of the topic that was asked for. */
  leaders: Leader[];
  /** The fewest replicas that any of its partitions has. */
  replicas: number;
}

export function readMetadata(broker: Broker, topic?: string): Promise<Metadata> {
  const autoCreate = false;
  const encode = (): Encoder => new Encoder().writeArray(topic ? [topic] : []).writeBoolean(autoCreate);
  return exchange(broker, { apiKey: 3, apiVersion: 7, apiName: 'Metadata', encode }, (decoder) => {
    const addresses = new Map(
      decoder.readArray((): [number, string] => {
        const [id, host, port] = [decoder.readInt32(), decoder.readString(), decoder.readInt32()];
        decoder.readString(); // rack
        return [id, `${host}:${port}`];
      }),
    );
    decoder.readString(); // cluster id
    const controller = addresses.get(decoder.readInt32());
    const leaders: Leader[] = [];
    let replicas = Infinity;
    decoder.readArray(() => {
      const [errorCode] = [decoder.readInt16(), decoder.readString(), decoder.readBoolean()];
      if (errorCode) throw createErrorFromCode(errorCode);
      decoder.readArray(() => {
        const [, partition] = [decoder.readInt16(), decoder.readInt32()];
        leaders[partition] = { address: addresses.get(decoder.readInt32()), epoch: decoder.readInt32() };
        // Its replicas: all, those in sync, and those offline.
        const [all] = [0, 1, 2].map(() => decoder.readArray(() => decoder.readInt32()));
        replicas = Math.min(replicas, all.length);
      });
    });
    return { brokers: [...addresses.values()], controller, leaders, replicas };
  });
}
