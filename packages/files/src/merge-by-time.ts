import type { Tick, TickBatch } from '@driftline/schema';

/** How far one stream has been taken. */
interface Cursor {
  /** The stream's place among the others. */
  rank: number;
  batches: AsyncIterator<TickBatch>;
  ticks: Tick[];
  at: number;
}

const compare = (a: Cursor, b: Cursor): number => a.ticks[a.at].time - b.ticks[b.at].time || a.rank - b.rank;

/** Several streams as one, always taking the earliest next tick; of equals, the first stream's. O(log streams) a tick. */
export async function* mergeByTime(streams: AsyncIterable<TickBatch>[]): AsyncGenerator<TickBatch> {
  const cursors = streams.map((stream, rank): Cursor => ({
    rank,
    batches: stream[Symbol.asyncIterator](),
    ticks: [],
    at: 0,
  }));
  for (const cursor of cursors) yield* refill(cursor);
  // A sorted array is a binary heap.
  const heap = cursors.filter(({ ticks }) => ticks.length > 0).sort(compare);
  let ticks: Tick[] = [];
  while (heap.length > 0) {
    const earliest = heap[0];
    ticks.push(earliest.ticks[earliest.at++]);
    if (earliest.at === earliest.ticks.length) {
      yield { ticks, rejects: [] };
      ticks = [];
      yield* refill(earliest);
      if (earliest.ticks.length === 0) {
        heap[0] = heap[heap.length - 1];
        heap.pop();
      }
    }
    siftDown(heap);
  }
}

/** Reads on to the stream's next ticks, and passes on its rejects. At its end, the cursor has no ticks. */
async function* refill(cursor: Cursor): AsyncGenerator<TickBatch> {
  cursor.ticks = [];
  cursor.at = 0;
  while (cursor.ticks.length === 0) {
    const next = await cursor.batches.next();
    if (next.done) return;
    cursor.ticks = next.value.ticks;
    yield { ticks: [], rejects: next.value.rejects };
  }
}

/** Restores a heap whose top has changed. */
function siftDown(heap: Cursor[]): void {
  const moved = heap[0];
  for (let at = 0, child = 1; child < heap.length; at = child, child = 2 * at + 1) {
    if (child + 1 < heap.length && compare(heap[child + 1], heap[child]) < 0) child++;
    if (compare(moved, heap[child]) < 0) return;
    heap[at] = heap[child];
    heap[child] = moved;
  }
}
