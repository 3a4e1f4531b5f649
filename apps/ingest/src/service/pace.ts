import { setTimeout as sleep } from 'node:timers/promises';
import type { TickBatch } from '@driftline/schema';

/** Node fires a longer timer at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** Lets each tick through when its time comes, on a clock that starts at the first and runs `speed` times as fast. */
export async function* paced(source: AsyncIterable<TickBatch>, speed: number): AsyncGenerator<TickBatch> {
  let start: { event: number; wall: number } | undefined;
  for await (const { ticks, rejects } of source) {
    let from = 0;
    for (const [index, { time }] of ticks.entries()) {
      start ??= { event: time, wall: performance.now() };
      const due = start.wall + (time - start.event) / speed;
      if (due - performance.now() < 1) continue;
      yield { ticks: ticks.slice(from, index), rejects: [] };
      from = index;
      while (due > performance.now()) await sleep(Math.min(due - performance.now(), LONGEST_TIMER));
    }
    yield { ticks: ticks.slice(from), rejects };
  }
}
