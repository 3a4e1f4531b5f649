import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '../wire/connection.ts';
import type { Transactions } from '../wire/transactions.ts';
import type { Assignment } from './resume.ts';

/** In ms: how often the others' progress is asked for, and after how long a wait the operator is told. */
const POLL = 25;
const TELL_AFTER = 30_000;

/** Where the committed ticks of each partition end now. */
export async function endsOf(connection: Connection, topic: string): Promise<number[]> {
  const partitions = await connection.partitions(topic);
  return Promise.all(partitions.map((partition) => connection.offset(topic, partition, 'stable')));
}

/** Waits until every other partition has routed its ticks up to `ends`, or for the signal. */
export async function awaitRouters(
  transactions: Transactions,
  { options, partition, listener, signal }: Assignment,
  ends: number[],
): Promise<void> {
  let behind = [...ends.keys()].filter((other) => other !== partition && ends[other] > 0);
  let tellAt = performance.now() + TELL_AFTER;
  for (let pause = POLL; behind.length > 0 && !signal.aborted; pause = Math.min(1.2 * pause, 10 * POLL)) {
    const offsets = await transactions.offsets(options.ticksTopic, behind);
    behind = behind.filter((other) => Number(offsets.get(other)?.metadata ?? 0) < ends[other]);
    if (behind.length === 0) return;
    if (performance.now() > tellAt) {
      tellAt = Infinity;
      listener.warn(`partition ${partition} waits for ticks that may be on partition ${behind.join(', ')}`);
    }
    await sleep(pause);
  }
}
