// A leader that lost the end of its log writes other records at the same offsets, in a later epoch (KIP-320).
import type { Connection } from './connection.ts';
import { TransientError } from './failures.ts';
import { type Broker, createErrorFromCode, Encoder, exchange } from './kafkajs-internals.ts';

export interface LogPosition {
  /** The offset to read next. */
  offset: number;
  /** The leader epoch of the record before it, if that is known. */
  epoch?: number;
}

/** Records that were read are no longer in the log. */
export class TruncatedError extends TransientError {
  constructor(
    topic: string,
    readonly partition: number,
    /** The first offset whose record has changed, or undefined if the log is a new one. */
    readonly offset: number | undefined,
  ) {
    super(
      `${topic}/${partition} was ${offset === undefined ? 'made anew' : `truncated at offset ${offset}`}`,
    );
  }
}

/** How the log has lost records before `position`, if it has. */
export async function findTruncation(
  connection: Connection,
  topic: string,
  partition: number,
  { offset, epoch = -1 }: LogPosition,
): Promise<TruncatedError | undefined> {
  if (epoch < 0) return undefined;
  const askEnd = async (leader: Broker): Promise<number> => {
    const { epoch: currentEpoch } = await connection.leader(topic, partition);
    const wanted = new Encoder().writeInt32(partition).writeInt32(currentEpoch).writeInt32(epoch);
    const replicaId = -1;
    const encode = (): Encoder =>
      new Encoder().writeInt32(replicaId).writeArray([new Encoder().writeString(topic).writeArray([wanted])]);
    return exchange(
      leader,
      { apiKey: 23, apiVersion: 3, apiName: 'OffsetForLeaderEpoch', encode },
      (decoder) => {
        // One topic, with one partition.
        const [, , , errorCode] = [
          decoder.readInt32(),
          decoder.readString(),
          decoder.readInt32(),
          decoder.readInt16(),
        ];
        if (errorCode) throw createErrorFromCode(errorCode);
        const [, , end] = [decoder.readInt32(), decoder.readInt32(), decoder.readInt64()]; // after partition and epoch
        return Number(end.toString());
      },
    );
  };
  const end = await connection.request({ topic, partition }, askEnd, { topic: ['Describe', topic] });
  return end < offset ? new TruncatedError(topic, partition, end < 0 ? undefined : end) : undefined;
}
