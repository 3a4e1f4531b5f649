import { addTickRecord, type Origin, type TickBatch } from '@driftline/schema';
import { MAX_BATCH_BYTES } from '../wire/decompress.ts';
import type { LogRecord } from '../wire/record-batches.ts';

/** The largest record of ticks that is read. */
export const MAX_RECORD_BYTES = 1_000_000;

/**
 * What schema registries put before a value, by its first byte: Confluent's a schema's number or its GUID, and AWS
 * Glue's a codec and a UUID. JSON starts with none of these bytes.
 */
const FRAMINGS: Record<number, { length: number; registry: string } | undefined> = {
  0: { length: 5, registry: "Confluent's" },
  1: { length: 17, registry: "Confluent's" },
  3: { length: 18, registry: "AWS Glue's" },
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
  if (framing && body && !/^\s*(\{\s*"|\[\s*[{\]])/.test(body))
    return refuse(
      'unreadable',
      `framed for a schema registry (${framing.registry}), and not JSON: Avro or Protobuf is not read`,
    );
  addTickRecord(batch, body || text, origin);
  return batch;
}

/** Whether a record holds an array of ticks. */
export function isArray({ text, value }: LogRecord): boolean {
  return /^\s*\[/.test(value?.toString('utf8', FRAMINGS[text.charCodeAt(0)]?.length) ?? '');
}

const SYMBOL = /"symbol"\s*:\s*"([^"]*)"/g;

/** Whether every tick that a record may hold has a symbol that passes `test`. It parses nothing, and may wrongly say no. */
export function hasOnly(record: LogRecord, test: (symbol: string) => boolean): boolean {
  const { text } = record;
  if (text.includes('\\')) return false;
  SYMBOL.lastIndex = 0;
  for (let match; (match = SYMBOL.exec(text));) if (!test(match[1])) return false;
  return true;
}
