import {
  parseTick,
  type Reject,
  type Tick,
  type TickBatch,
  tickLimits,
  type TickRecord,
  UsageError,
} from '@driftline/schema';

/** A tick as a feed sends it, or with a `Date` for its time. */
export type LooseTick = Omit<TickRecord, 'time'> & { time: TickRecord['time'] | Date };

/** What the operators take: a tick, an array of ticks, or a batch such as `readTicks` gives. */
export type TickInput =
  LooseTick | readonly LooseTick[] | { ticks: readonly LooseTick[]; rejects?: Reject[] };

/** A batch's ticks may be at any time that a Date can hold, as a file's from 1970 are. */
function isTick(tick?: LooseTick | null): boolean {
  return (
    typeof tick?.symbol === 'string' && isWithin(tick.time, 7e15) && isWithin(tick.rate, tickLimits.magnitude)
  );
}

function isWithin(value: unknown, limit: number): boolean {
  return typeof value === 'number' && Math.abs(value) <= limit;
}

/** Any input as a batch of valid ticks. A tick that is not valid becomes a reject. */
export function batchOf(input: TickInput): TickBatch {
  if (typeof input !== 'object' || input === null)
    throw new UsageError(
      `expected ticks such as { symbol, time, rate }, alone or in arrays, but got ${String(input)}`,
    );
  const given = 'ticks' in input ? input : undefined;
  const items = given?.ticks ?? ([input].flat() as LooseTick[]);
  const rejects = given?.rejects ?? [];
  if (given && items.every(isTick)) return { ticks: items as Tick[], rejects };

  const batch: TickBatch = { ticks: [], rejects: [...rejects] };
  for (const item of items) {
    const dated = item?.time instanceof Date ? { ...item, time: item.time.toJSON() } : item;
    const tick = given && isTick(item) ? (item as Tick) : parseTick(dated);
    if ('reason' in tick)
      batch.rejects.push({
        ...tick,
        input: JSON.stringify(item, (_, value: unknown) => (typeof value === 'bigint' ? `${value}n` : value)),
      });
    else batch.ticks.push(tick);
  }
  return batch;
}
