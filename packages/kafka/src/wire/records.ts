import { Decoder } from './kafkajs-internals.ts';

/** A view of one record in a fetched buffer. A length of -1 stands for null. */
export class LogRecord {
  constructor(
    readonly offset: number,
    private readonly bytes: Buffer,
    private readonly keyStart: number,
    private readonly keyLength: number,
    private readonly valueStart: number,
    readonly size: number,
    /** Whether this stands for a whole batch that unpacks past the limit. Its value is then the packed bytes. */
    readonly oversized = false,
    /** When it was produced, or appended if the topic says so, in epoch milliseconds. */
    readonly timestamp = 0,
  ) {}

  get isKeyed(): boolean {
    return this.keyLength > 0;
  }

  get key(): Buffer | null {
    return this.keyLength < 0 ? null : this.bytes.subarray(this.keyStart, this.keyStart + this.keyLength);
  }

  get value(): Buffer | null {
    return this.size < 0 ? null : this.bytes.subarray(this.valueStart, this.valueStart + this.size);
  }

  /** The value as UTF-8; empty if it is null. */
  get text(): string {
    return this.bytes.toString('utf8', this.valueStart, this.valueStart + this.size);
  }

  /** The value of the first header of this name, as UTF-8. */
  header(name: string): string | undefined {
    if (this.oversized) return undefined;
    const decoder = new Decoder(this.bytes.subarray(this.valueStart + Math.max(this.size, 0)));
    for (let count = decoder.readVarInt(); count > 0; count--) {
      const [key, value] = [decoder.readVarIntString(), decoder.readVarIntString()];
      if (key === name) return value ?? undefined;
    }
    return undefined;
  }
}

/** A batch's records, unpacked but not yet told apart. */
export interface RecordBatch {
  bytes: Buffer;
  /** Undefined if it unpacks past the limit. `bytes` is then packed, and counts as one record at `baseOffset`. */
  count?: number;
  baseOffset: number;
  baseTimestamp: number;
  /** Whether every record has that timestamp, the broker's own. */
  appended: boolean;
}

/**
 * The records of some batches, from offset `from` up to `until`. Views are made as they are iterated: those of a whole
 * fetch would outlive the young generation, and cost the collector more than it costs to decode them again.
 */
export class Records implements Iterable<LogRecord> {
  constructor(
    private readonly batches: RecordBatch[],
    private readonly from: number,
    private readonly until = Infinity,
  ) {}

  /** The bytes that they keep in memory. */
  get size(): number {
    return this.batches.reduce((sum, { bytes }) => sum + bytes.length, 0);
  }

  between(from: number, until: number): Records {
    return new Records(this.batches, Math.max(from, this.from), Math.min(until, this.until));
  }

  /** Without the batches whose bytes show that none of their records is wanted. */
  inBatches(keep: (bytes: Buffer) => boolean): Records {
    return new Records(
      this.batches.filter(({ bytes }) => keep(bytes)),
      this.from,
      this.until,
    );
  }

  filter(keep: (record: LogRecord) => boolean): LogRecord[] {
    const kept: LogRecord[] = [];
    for (const record of this) if (keep(record)) kept.push(record);
    return kept;
  }

  [Symbol.iterator](): Iterator<LogRecord> {
    return new RecordIterator(this.batches, this.from, this.until);
  }
}

/** Not a generator, which the compiler cannot inline into the loop that reads it. */
class RecordIterator implements Iterator<LogRecord> {
  private batch = -1;
  /** In that batch: how many records are left, and the byte at which the next starts. */
  private left = 0;
  private at = 0;

  constructor(
    private readonly batches: RecordBatch[],
    private readonly from: number,
    private readonly until: number,
  ) {}

  next(): IteratorResult<LogRecord> {
    for (;;) {
      while (this.left === 0) {
        if (++this.batch >= this.batches.length) return { done: true, value: undefined };
        this.left = this.batches[this.batch].count ?? 1;
        this.at = 0;
      }
      this.left--;
      const record = this.read(this.batches[this.batch]);
      if (record.offset >= this.until) return { done: true, value: undefined };
      if (record.offset >= this.from) return { done: false, value: record };
    }
  }

  private read({ bytes, count, baseOffset, baseTimestamp, appended }: RecordBatch): LogRecord {
    if (count === undefined) return new LogRecord(baseOffset, bytes, 0, -1, 0, bytes.length, true);
    const end = this.varint(bytes) + this.at;
    this.at++; // attributes
    const elapsed = this.varint(bytes);
    const timestamp = appended ? baseTimestamp : baseTimestamp + elapsed;
    const offset = baseOffset + this.varint(bytes);
    const keyLength = this.varint(bytes);
    const keyStart = this.at;
    this.at += Math.max(keyLength, 0);
    const size = this.varint(bytes);
    const valueStart = this.at;
    this.at = end;
    return new LogRecord(offset, bytes, keyStart, keyLength, valueStart, size, false, timestamp);
  }

  /** A zigzag varint. Timestamps may pass 32 bits. */
  private varint(bytes: Buffer): number {
    let byte = bytes[this.at++];
    const negative = byte & 1;
    let value = (byte & 0x7f) >> 1;
    for (let scale = 64; byte & 0x80; scale *= 128) value += ((byte = bytes[this.at++]) & 0x7f) * scale;
    return negative ? -1 - value : value;
  }
}
