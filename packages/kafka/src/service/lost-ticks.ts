import type { Connection } from '../wire/connection.ts';
import { findTruncation } from '../wire/truncation.ts';
import type { Assignment } from './resume.ts';
import type { Position } from './state-topic.ts';

/** Stops the service for ticks that the topic has lost, or with `--skip-lost-ticks` warns of them. */
export function reportLoss({ options, listener }: Assignment, loss: string): void {
  if (!options.skipLostTicks) throw new Error(`${loss}; --skip-lost-ticks goes on without them`);
  listener.warn(loss);
}

/** A position that the log has moved away from, with where to go on instead. */
export async function findLoss(
  connection: Connection,
  partition: number,
  { topic, offset, ticksTaken, epoch }: Position,
  start: number,
): Promise<{ loss: string; offset: number } | undefined> {
  const place = `${topic}/${partition}`;
  const read = offset + Math.sign(ticksTaken); // a record that is partly taken has been read
  const truncation = await findTruncation(connection, topic, partition, { offset: read, epoch });
  if (truncation) {
    const from = Math.max(truncation.offset ?? start, start);
    const loss = `${truncation.message}: the ticks that were read from offsets ${from} to ${read - 1} are gone`;
    return { loss, offset: from };
  }
  if (offset >= start) return undefined;
  const loss = `offsets ${offset} to ${start - 1} of ${place} were deleted before they were read: raise the topic's retention`;
  return { loss, offset: start };
}
