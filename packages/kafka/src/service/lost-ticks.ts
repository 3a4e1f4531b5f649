import type { Connection } from '../wire/connection.ts';
import { findTruncation } from '../wire/truncation.ts';
import { firstUntaken, type Position, routedCursorsOf, scannedOf, skipTo } from './position.ts';
import type { Assignment } from './resume.ts';
import { topicsOf } from './topics.ts';

/** Stops the service for ticks that the topic has lost, or with `--skip-lost-ticks` warns of them. */
export function reportLoss({ options, listener }: Assignment, loss: string): void {
  if (!options.skipLostTicks) throw new Error(`${loss}; --skip-lost-ticks goes on without them`);
  listener.warn(loss);
}

/** Reports what the ticks topic and the routed topic have lost since `position`, and gives where to go on. */
export async function pastLosses(
  connection: Connection,
  assignment: Assignment,
  position: Position,
): Promise<Position> {
  const { options, partition } = assignment;
  const { topic, offset, ticksTaken, epoch } = position;
  const reportDeleted = (name: string, from: number, to: number): void =>
    reportLoss(
      assignment,
      `offsets ${from} to ${to - 1} of ${name}/${partition} were deleted before they were read: raise the topic's retention`,
    );
  let next = position;

  const start = await connection.offset(topic, partition, 'start');
  // A record that is partly taken has been read.
  const read = Math.max(scannedOf(position), offset + Math.sign(ticksTaken));
  const truncation = await findTruncation(connection, topic, partition, { offset: read, epoch });
  if (truncation) {
    const from = Math.max(truncation.offset ?? start, start);
    reportLoss(
      assignment,
      `${truncation.message}: the ticks that were read from offsets ${from} to ${read - 1} are gone`,
    );
    next = { ...next, scanned: from, epoch: undefined };
    if (from <= offset) next = { ...next, offset: from, ticksTaken: 0 };
  }
  if (next.offset < start) {
    reportDeleted(topic, next.offset, start);
    next = { ...next, offset: start, ticksTaken: 0, epoch: scannedOf(next) > start ? next.epoch : undefined };
  }

  const routed = topicsOf(options).routed.topic;
  const cursors = routedCursorsOf(position);
  const routedStart = await connection.offset(routed, partition, 'start');
  if (firstUntaken(cursors) < routedStart) {
    reportDeleted(routed, firstUntaken(cursors), routedStart);
    next = { ...next, routed: skipTo(cursors, routedStart) };
  }
  // A merge cannot be made again without its input.
  return next === position ? position : { ...next, merging: undefined };
}
