import type { GroupOffset } from '../wire/transactions.ts';

/** A place in a log: the record at `offset`, whose first `ticksTaken` ticks are already in the state. */
export interface Cursor {
  offset: number;
  ticksTaken: number;
}

/** How many ticks are already taken of the record at `offset`, which is not before the cursor. */
export const ticksTakenAt = (cursor: Cursor, offset: number): number =>
  offset === cursor.offset ? cursor.ticksTaken : 0;

/** How far the ticks that other partitions routed to this one are taken. */
export interface RoutedCursors {
  offset: number;
  /** By the partition that they came from, those that are not yet taken up to `offset`. */
  behind: Record<number, Cursor>;
}

/** What makes a merge that was cut short come out the same again: its input's ends, and its size. */
export interface MergeBounds {
  ownUntil: number;
  routedUntil: number;
  size: number;
}

/** Where to go on in `topic`. */
export interface Position extends Cursor {
  topic: string;
  /** Where the estimates so far have gone. */
  estimatesTopic: string;
  /** The offset up to which other partitions' ticks have been routed to them. It runs ahead of `offset`. */
  scanned?: number;
  /** The leader epoch of the last record that was scanned, by which a truncated log is noticed. */
  epoch?: number;
  routed?: RoutedCursors;
  /** A merge that starts at the cursors, and whose first `taken` items are already in the state. */
  merging?: MergeBounds & { taken: number };
  /** Whether a symbol has lately come by more than one partition. */
  scattered?: boolean;
  /** How many pages the journal has. Any stored beyond them date from before the last checkpoint. */
  pages?: number;
}

export const scannedOf = ({ offset, scanned = 0 }: Position): number => Math.max(offset, scanned);

export const routedCursorsOf = ({ routed }: Position): RoutedCursors => routed ?? { offset: 0, behind: {} };

/** The first offset of the routed topic that is still needed. */
export function firstUntaken({ offset, behind }: RoutedCursors): number {
  return Math.min(offset, ...Object.values(behind).map((cursor) => cursor.offset));
}

/** The cursors, with none before `start`. */
export function skipTo({ offset, behind }: RoutedCursors, start: number): RoutedCursors {
  const moved = Object.entries(behind).map(([source, cursor]): [string, Cursor] => [
    source,
    cursor.offset < start ? { offset: start, ticksTaken: 0 } : cursor,
  ]);
  return { offset: Math.max(offset, start), behind: Object.fromEntries(moved) };
}

/** A position as the group's offsets: for lag monitors and, in the metadata, for partitions that wait for our routing. */
export function groupOffsetsOf(position: Position, routedTopic: string): GroupOffset[] {
  const routed = firstUntaken(routedCursorsOf(position));
  return [
    { topic: position.topic, offset: position.offset, metadata: String(scannedOf(position)) },
    // Most groups never route a tick, and each topic costs every commit a request.
    ...(routed > 0 ? [{ topic: routedTopic, offset: routed }] : []),
  ];
}
