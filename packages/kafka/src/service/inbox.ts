import type { Connection } from '../wire/connection.ts';
import { type Fetched, type PartitionSource, readPartition } from '../wire/fetch.ts';
import type { LogRecord } from '../wire/records.ts';
import { routedItems, Stream } from './merge.ts';
import type { Cursor, RoutedCursors } from './position.ts';
import { sourceOf } from './routed-topic.ts';

/** What other partitions have routed to ours. Each routes at its own pace, so each is read with a cursor of its own. */
export class Inbox {
  /** By the partition that they came from, the offset of the latest routed ticks. */
  private readonly latest = new Map<number, number>();

  constructor(
    private readonly connection: Connection,
    readonly place: PartitionSource,
    /** How far the routed topic has been surveyed. */
    public end: number,
  ) {}

  survey({ records, next }: Fetched): void {
    for (const record of records) this.latest.set(sourceOf(record), record.offset);
    this.end = next;
  }

  /** The partitions whose routed ticks are not all taken, in order, each with where to go on. */
  waiting({ offset, behind }: RoutedCursors): [source: number, start: Cursor][] {
    return [...this.latest.keys()]
      .sort((a, b) => a - b)
      .map((source): [number, Cursor] => [source, behind[source] ?? { offset, ticksTaken: 0 }])
      .filter(([source, start]) => start.offset <= (this.latest.get(source) as number));
  }

  /** A stream for each of those partitions, up to the offset `until`. */
  streams(cursors: RoutedCursors, until: number, ticksTopic: string): Stream[] {
    // Streams that are at one offset share their fetch.
    let shared: { from: number; fetch: Promise<Fetched> } | undefined;
    const fetchAt = async (from: number): Promise<Fetched> =>
      (await readPartition(this.connection, { ...this.place, from, until: from + 1 }).next())
        .value as Fetched;
    async function* read(from: number, to: number): AsyncGenerator<LogRecord[]> {
      while (from < to) {
        if (shared?.from !== from) shared = { from, fetch: fetchAt(from) };
        const { records, next } = await shared.fetch;
        yield records.filter(({ offset }) => offset < to);
        from = next;
      }
    }
    return this.waiting(cursors).map(([source, start]) => {
      const to = Math.min((this.latest.get(source) as number) + 1, until);
      return new Stream(routedItems(read(start.offset, to), { source, topic: ticksTopic, start }));
    });
  }
}
