import type { Reject } from '@driftline/schema';
import type { LogRecord } from '../wire/records.ts';
import type { OutputRecord } from '../wire/writer.ts';
import { isArray, MAX_RECORD_BYTES } from './tick-records.ts';

function headersOf({ reason, message, origin }: Reject, count: number): Record<string, string> {
  const place = origin ? `${origin.source}@${origin.position}` : '';
  return { reason, message: message.slice(0, 1000), origin: place, count: String(count) };
}

/** A letter with at most `length` bytes of its value. Should the topic refuse it, half as many are tried. */
function letterOf(
  key: Buffer | null,
  value: Buffer | null,
  headers: Record<string, string>,
  length: number,
): OutputRecord {
  if (!value?.length) return { key, value, headers };
  // Copied, since a view would keep its whole fetch in memory.
  const kept = Buffer.from(value.subarray(0, length));
  const noted = length < value.length ? { length: String(value.length), ...headers } : headers;
  const halved = (): OutputRecord[] => [letterOf(key, kept, noted, kept.length >> 1)];
  return { key, value: kept, headers: noted, split: kept.length > 0 ? halved : undefined };
}

/** A record as it came, under the first of its rejects. One letter stands for all the bad items of an array. */
export function letterOfRecord({ key, value }: LogRecord, rejects: Reject[]): OutputRecord {
  const headers = headersOf(rejects[0], rejects.length);
  return letterOf(key && Buffer.from(key.subarray(0, 1024)), value, headers, MAX_RECORD_BYTES);
}

/**
 * Letters for well-formed ticks that were not used. Each holds its record, if that is among those of `source` and is no
 * array; otherwise the tick as JSON.
 */
export function lettersOfTicks(
  rejects: Reject[],
  { source, records }: { source: string; records: LogRecord[] },
): OutputRecord[] {
  if (rejects.length === 0) return [];
  const lone = new Map(records.filter((record) => !isArray(record)).map((record) => [record.offset, record]));
  return rejects.map((reject) => {
    const record = reject.origin?.source === source && lone.get(reject.origin.position);
    return record
      ? letterOfRecord(record, [reject])
      : letterOf(
          null,
          reject.input ? Buffer.from(reject.input) : null,
          headersOf(reject, 1),
          MAX_RECORD_BYTES,
        );
  });
}
