import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '../wire/connection.ts';
import type { Transactions } from '../wire/transactions.ts';
import type { Assignment } from './resume.ts';
import { topicsOf } from './topics.ts';

/** In ms: how often the others' progress is asked for, and after how long a wait the operator is told. */
const POLL = 25;
const TELL_AFTER = 30_000;

/** Where the records of each partition end now; by default, the committed ones. */
export async function endsOf(
  connection: Connection,
  topic: string,
  kind: 'stable' | 'end' = 'stable',
): Promise<number[]> {
  const partitions = await connection.partitions(topic);
  return Promise.all(partitions.map((partition) => connection.offset(topic, partition, kind)));
}

/** Waits until every other partition has routed its ticks up to `ends`, or for the signal. */
export function awaitRouters(
  transactions: Transactions,
  assignment: Assignment,
  ends: number[],
): Promise<void> {
  const others = ends.with(assignment.partition, 0);
  const topic = assignment.options.ticksTopic;
  return awaitCommitted(transactions, assignment, {
    topic,
    ends: others,
    reached: ({ metadata }) => Number(metadata ?? 0),
  });
}

/** Waits until the group has taken all that the ticks topic holds now, and all that this sends to baskets. */
export async function awaitTaken(
  connection: Connection,
  transactions: Transactions,
  assignment: Assignment,
): Promise<void> {
  const { ticksTopic } = assignment.options;
  const routed = topicsOf(assignment.options).routed.topic;
  // A tick may be routed to its symbol's partition, and its value from there to a basket's.
  for (const topic of [ticksTopic, routed, routed]) {
    const ends = await endsOf(connection, topic, topic === routed ? 'end' : 'stable');
    await awaitCommitted(transactions, assignment, { topic, ends, reached: ({ offset }) => offset });
  }
}

interface Goal {
  topic: string;
  ends: number[];
  reached: (committed: { offset: number; metadata?: string | null }) => number;
}

async function awaitCommitted(
  transactions: Transactions,
  { partition, listener, signal }: Assignment,
  { topic, ends, reached }: Goal,
): Promise<void> {
  let behind = [...ends.keys()].filter((other) => ends[other] > 0);
  let tellAt = performance.now() + TELL_AFTER;
  for (let pause = POLL; behind.length > 0 && !signal.aborted; pause = Math.min(1.2 * pause, 10 * POLL)) {
    const offsets = await transactions.offsets(topic, behind);
    behind = behind.filter((other) => reached(offsets.get(other) ?? { offset: 0 }) < ends[other]);
    if (behind.length === 0) return;
    if (performance.now() > tellAt) {
      tellAt = Infinity;
      listener.warn(`partition ${partition} waits for ticks that may be on partition ${behind.join(', ')}`);
    }
    await sleep(pause);
  }
}
