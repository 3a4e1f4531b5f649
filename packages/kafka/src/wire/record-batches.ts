// Reads Kafka's record batches (https://kafka.apache.org/documentation/#recordbatch). kafkajs's own reader lets
// aborted records through when transactions overlap, loses its place at a batch that compaction has emptied, and
// spends more on a record than the whole pipeline does.
import { crc32c } from '@node-rs/crc32';
import { decompress } from './decompress.ts';
import { type RecordBatch, Records } from './records.ts';

/** Byte positions in a batch. */
const AT = {
  length: 8,
  leaderEpoch: 12,
  magic: 16,
  checksum: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  baseTimestamp: 27,
  maxTimestamp: 35,
  producerId: 43,
  count: 57,
  records: 61,
};
const CODEC = 0b111;
const LOG_APPEND_TIME = 1 << 3;
const TRANSACTIONAL = 1 << 4;
const CONTROL = 1 << 5;

export interface AbortedTransaction {
  producerId: bigint;
  firstOffset: number;
}

export interface Batches {
  records: Records;
  /** The offset to fetch next. It moves past markers and aborted records too. */
  next: number;
  /** The leader epoch in which all of them were written, if there was a batch; -1 if it is unknown. */
  epoch?: number;
  /** Whether the first batch fails its checksum. There are then no records, and `next` is past it. */
  corrupt?: boolean;
}

function isIntact(batch: Buffer): boolean {
  return (
    batch.length >= AT.records && crc32c(batch.subarray(AT.attributes)) === batch.readUInt32BE(AT.checksum)
  );
}

/** A corrupt header may misstate the batch's length in offsets, so that counts only if the header says it twice. */
function pastCorrupt(header: Buffer, from: number): number {
  const count = header.readInt32BE(AT.count);
  const agreed = count === header.readInt32BE(AT.lastOffsetDelta) + 1;
  return Math.max(agreed ? Number(header.readBigInt64BE(0)) + count : 0, from + 1);
}

/** The committed records at or after offset `from` in a fetch's bytes, up to a corrupt batch or a new leader epoch. */
export async function readBatches(
  bytes: Buffer,
  from: number,
  aborted: AbortedTransaction[],
): Promise<Batches> {
  const ahead = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<bigint>();
  const batches: RecordBatch[] = [];
  const records = new Records(batches, from);
  let next = from;
  let epoch: number | undefined;
  let unpacked = 0;

  // Well-packed input is left for the next fetch once this one has grown large.
  for (let rest = bytes; rest.length >= AT.records && unpacked < 2 ** 23;) {
    const size = AT.length + 4 + rest.readInt32BE(AT.length);
    if (size > rest.length) break; // a fetch may end in part of a batch
    if (rest[AT.magic] < 2) throw new Error('the topic holds records in the format of Kafka 0.10 or older');
    const batch = rest.subarray(0, Math.max(size, 0));
    if (!isIntact(batch)) {
      if (rest === bytes) return { records, next: pastCorrupt(rest, from), epoch: -1, corrupt: true };
      break;
    }
    epoch ??= batch.readInt32BE(AT.leaderEpoch);
    if (epoch !== batch.readInt32BE(AT.leaderEpoch)) break;
    rest = rest.subarray(size);

    const baseOffset = Number(batch.readBigInt64BE(0));
    const attributes = batch.readInt16BE(AT.attributes);
    const producerId = batch.readBigInt64BE(AT.producerId);
    const count = batch.readInt32BE(AT.count);
    next = baseOffset + batch.readInt32BE(AT.lastOffsetDelta) + 1;

    // A producer's batches are aborted from its transaction's first offset up to its next marker.
    while (ahead.length > 0 && ahead[ahead.length - 1].firstOffset < next)
      aborting.add((ahead.pop() as AbortedTransaction).producerId);
    if (attributes & CONTROL) aborting.delete(producerId);
    if (attributes & CONTROL || count === 0 || (attributes & TRANSACTIONAL && aborting.has(producerId)))
      continue;

    const stored = batch.subarray(AT.records);
    const body = attributes & CODEC ? await decompress(attributes & CODEC, stored) : stored;
    const appended = (attributes & LOG_APPEND_TIME) !== 0;
    const baseTimestamp = Number(batch.readBigInt64BE(appended ? AT.maxTimestamp : AT.baseTimestamp));
    batches.push(
      body
        ? { bytes: body, count, baseOffset, baseTimestamp, appended }
        : { bytes: stored, baseOffset: next - 1, baseTimestamp, appended },
    );
    unpacked += body?.length ?? Infinity;
  }
  return { records, next, epoch };
}
