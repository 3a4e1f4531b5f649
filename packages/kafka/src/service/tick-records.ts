import { addTickRecord, type Origin, type TickBatch } from '@driftline/schema';
import { MAX_BATCH_BYTES } from '../wire/decompress.ts';
import type { LogRecord, Records } from '../wire/records.ts';

/** The largest record of ticks that is read. */
export const MAX_RECORD_BYTES = 1_000_000;

/**
 * What schema registries put before a value, by its first byte, with which no JSON starts: Confluent's adds the
 * schema's number, and AWS Glue's a codec and the schema's UUID.
 */
const FRAMINGS: Record<number, { length: number; refusal: string } | undefined> = {
  0: { length: 5, refusal: "Avro or Protobuf in the framing of Confluent's schema registry" },
  3: {
    length: 18,
    refusal: "Avro, Protobuf or compressed data in the framing of AWS Glue's schema registry",
  },
};

/** The ticks of one record of the ticks topic, and what it holds besides. */
export function parseRecord(record: LogRecord, origin: Origin): TickBatch {
  const batch: TickBatch = { ticks: [], rejects: [] };
  const refuse = (reason: 'too-large' | 'unreadable', message: string): TickBatch => ({
    ticks: [],
    rejects: [{ reason, message, origin }],
  });
  if (record.oversized)
    return refuse('too-large', `a batch that unpacks to more than ${MAX_BATCH_BYTES} bytes`);
  if (record.size > MAX_RECORD_BYTES)
    return refuse('too-large', `${record.size} bytes; the limit is ${MAX_RECORD_BYTES}`);
  if (record.size < 0) return refuse('unreadable', 'a tombstone');

  const { text } = record;
  const framing = FRAMINGS[text.charCodeAt(0)];
  const body = framing && record.value?.toString('utf8', framing.length);
  if (body && !/^\s*(\{\s*"|\[\s*[{\]])/.test(body))
    return refuse('unreadable', `${framing.refusal}; only JSON is read`);
  addTickRecord(batch, body || text, origin);
  return batch;
}

/** Whether a record holds an array of ticks. */
export function isArray({ text, value }: LogRecord): boolean {
  return /^\s*\[/.test(value?.toString('utf8', FRAMINGS[text.charCodeAt(0)]?.length) ?? '');
}

/** A symbol's field, in decoded text and in raw bytes. A name that cannot be read there, as one with an escape, gives no group. */
const IN_TEXT = /"symbol"\s*:\s*"(?:([^"\\]*)")?/g;
const IN_BYTES = /"symbol"\s*:\s*"(?:([^"\\\x80-\xff]*)")?/g;
/** A letter of a field's name as an escape. */
const ESCAPED = /\\u00[67]/;

function hasOnly(text: string, field: RegExp, isKnown: (symbol: string) => boolean): boolean {
  field.lastIndex = 0;
  for (let match; (match = field.exec(text));) if (!match[1] || !isKnown(match[1])) return false;
  return !ESCAPED.test(text);
}

/**
 * The records that may hold a tick of a symbol that is not known. It searches a whole batch at a time and parses
 * nothing, so that ticks which stay on their partition cost little.
 */
export function withOtherSymbols(records: Records, isKnown: (symbol: string) => boolean): LogRecord[] {
  return records
    .inBatches((bytes) => !hasOnly(bytes.toString('latin1'), IN_BYTES, isKnown))
    .filter((record) => !hasOnly(record.text, IN_TEXT, isKnown));
}
