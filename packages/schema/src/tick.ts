import * as z from 'zod';
import { quote } from './errors.ts';
import { epochProblem, formatTime, parseIsoTime } from './time.ts';

/** Stated limits on one tick, far above real use. */
export const tickLimits = { symbolLength: 256, covariates: 32, magnitude: 1e12, perRecord: 25_000 } as const;

/** Stated limits on a list or a table of events, far above real use. */
export const eventLimits = { events: 100_000, kinds: 32 } as const;

const quantity = z.number().min(-tickLimits.magnitude).max(tickLimits.magnitude);
const name = z.string().min(1).max(tickLimits.symbolLength);

/** A tick as feeds send it. Other fields are ignored. */
export const tickSchema = z.object({
  symbol: name,
  time: z
    .union([z.string(), z.number()])
    .describe('An ISO date, an ISO time with its offset, or epoch milliseconds'),
  rate: quantity
    .nullish()
    .describe('Without it, the mid of bid and ask is the rate; a blank side is unchanged'),
  bid: quantity.nullish(),
  ask: quantity.nullish(),
  covariates: z.record(name, z.number().nullable()).nullish(),
});
export type TickRecord = z.input<typeof tickSchema>;

/** Where a tick came from: a file and its line, or a `topic/partition` and its offset. */
export interface Origin {
  source: string;
  position: number;
}

/** A valid tick. */
export interface Tick {
  symbol: string;
  /** Epoch milliseconds. */
  time: number;
  /** Of a quote with one side, that side: the pipeline takes the mid with the other's latest value. */
  rate: number;
  /** The sides that it was quoted by, if it had no rate. */
  quote?: { bid?: number; ask?: number };
  covariates?: Record<string, number | null>;
  origin?: Origin;
  /** Only between a Kafka group's partitions: a message for the basket `symbol`, in place of a time and a rate. */
  forBasket?: object;
}

/** Why an input is not used. */
export const rejectReasons = {
  unreadable: 'not JSON, or not a row of the table',
  'too-large': 'past a stated limit of size',
  'bad-symbol': 'no usable symbol',
  'bad-time': 'no usable time',
  'bad-rate': 'a rate that is not a finite number',
  'bad-covariates': 'covariates that are not numbers or null',
  missing: 'no rate: null, empty or a missing marker',
  duplicate: 'an identical repeat of a fixing, or of the latest tick',
  late: 'for a step that can no longer change',
  'bad-print': 'a zero, a shifted decimal point or a spike in quotes, from which the rate came back',
  future: 'ahead of the feed, which did not follow it',
  'too-many-symbols': 'a new symbol past the limit',
  'bad-basket':
    "said once of a live basket that cannot start or of a member's quotes that come too late for it, and of each tick that has a basket's name",
} as const;
export type RejectReason = keyof typeof rejectReasons;

/** An input that is not used, and why. */
export interface Reject {
  reason: RejectReason;
  message: string;
  origin?: Origin;
  /** The row or record as it was read, or the tick as JSON. */
  input?: string;
}

/** What flows from a source into the pipeline. */
export interface TickBatch {
  ticks: Tick[];
  rejects: Reject[];
}

const reasonByField: Record<PropertyKey, RejectReason | undefined> = {
  symbol: 'bad-symbol',
  time: 'bad-time',
  rate: 'bad-rate',
  bid: 'bad-rate',
  ask: 'bad-rate',
  covariates: 'bad-covariates',
};

/** Whether a value is the common tick, with a rate and nothing optional. Several times quicker than the schema. */
function isPlain(value: unknown): value is TickRecord {
  const { symbol, time, rate, bid, ask, covariates } = (value ?? {}) as Record<string, unknown>;
  return (
    typeof symbol === 'string' &&
    symbol.length > 0 &&
    symbol.length <= tickLimits.symbolLength &&
    (typeof time === 'string' || Number.isFinite(time)) &&
    typeof rate === 'number' &&
    Math.abs(rate) <= tickLimits.magnitude &&
    (bid ?? ask ?? covariates) == null
  );
}

/** Validates one tick as a feed sends it. */
export function parseTick(value: unknown, origin?: Origin): Tick | Reject {
  if (isPlain(value)) return tickOf(value, origin);
  const parsed = tickSchema.safeParse(value);
  if (parsed.success) return tickOf(parsed.data, origin);
  const [{ path, message }] = parsed.error.issues;
  return {
    reason: reasonByField[path[0]] ?? 'unreadable',
    message: `${String(path[0] ?? 'tick')}: ${message}`,
    origin,
  };
}

function tickOf(record: TickRecord, origin?: Origin): Tick | Reject {
  const { symbol, time: written, bid, ask, covariates } = record;

  const time = typeof written === 'string' ? parseIsoTime(written) : Math.floor(written);
  const problem = Number.isNaN(time)
    ? `time ${quote(String(written))} is not an ISO date or an ISO time with its offset`
    : typeof written === 'number' && epochProblem(written);
  if (problem) return { reason: 'bad-time', message: problem, origin };

  // Quoted in yield, the bid is above the ask, so their order says nothing.
  const rate = record.rate ?? (bid != null && ask != null ? (bid + ask) / 2 : (bid ?? ask));
  if (rate == null) return { reason: 'missing', message: 'no rate, and no bid or ask', origin };
  if (covariates && Object.keys(covariates).length > tickLimits.covariates) {
    return { reason: 'too-large', message: `more than ${tickLimits.covariates} covariates`, origin };
  }
  const tick: Tick = { symbol, time, rate, covariates: covariates ?? undefined, origin };
  if (record.rate == null) tick.quote = { ...(bid != null && { bid }), ...(ask != null && { ask }) };
  return tick;
}

/** Adds one JSON record, which holds a tick or an array of them, to `batch`. Each reject carries the record. */
export function addTickRecord(batch: TickBatch, text: string, origin?: Origin): void {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    batch.rejects.push({ reason: 'unreadable', message: (error as Error).message, origin, input: text });
    return;
  }
  const items: unknown[] = Array.isArray(value) ? value : [value];
  if (items.length > tickLimits.perRecord) {
    const message = `more than ${tickLimits.perRecord} ticks in one record`;
    batch.rejects.push({ reason: 'too-large', message, origin, input: text });
    return;
  }
  if (items.length === 0)
    batch.rejects.push({ reason: 'missing', message: 'an empty array', origin, input: text });
  for (const item of items) {
    const result = parseTick(item, origin);
    if ('reason' in result) batch.rejects.push({ ...result, input: text });
    else batch.ticks.push(result);
  }
}

/** The mid after a quote, whose blank (NaN) side is unchanged from `latest`. Updates that; NaN until it has both sides. */
export function midAfter(latest: NonNullable<Tick['quote']>, bid = NaN, ask = NaN): number {
  if (!Number.isNaN(bid)) latest.bid = bid;
  if (!Number.isNaN(ask)) latest.ask = ask;
  return ((latest.bid ?? NaN) + (latest.ask ?? NaN)) / 2;
}

/** A tick as a feed sends it. */
export function formatTick({ symbol, time, rate, quote: sides, covariates }: Tick): string {
  const written = formatTime(time);
  return JSON.stringify(
    sides ? { symbol, time: written, ...sides, covariates } : { symbol, time: written, rate, covariates },
  );
}
