import { type TickBatch, UsageError } from '@driftline/schema';
import { HeldTicks } from './held-ticks.ts';
import { fileLimits } from './limits.ts';
import type { Survey } from './survey.ts';

const BATCH_SIZE = 4096;

/** Batches of a bounded size, leaving out empty ones. */
export function* inBatches({ ticks, rejects }: TickBatch): Generator<TickBatch> {
  if (ticks.length <= BATCH_SIZE) {
    if (ticks.length + rejects.length > 0) yield { ticks, rejects };
    return;
  }
  for (let first = 0; first < ticks.length; first += BATCH_SIZE) {
    yield { ticks: ticks.slice(first, first + BATCH_SIZE), rejects: first === 0 ? rejects : [] };
  }
}

/**
 * Holds a whole file's ticks, reverses them if the file is newest first, and sorts them if they are dated fixings or
 * `sort` is set. Ticks of one symbol and time go by their vintage, or else stay in the order they were made, so that the last correction wins.
 */
export async function* putInOrder(
  batches: AsyncIterable<TickBatch>,
  survey: Survey,
  sort: boolean,
): AsyncGenerator<TickBatch> {
  const held = new HeldTicks();
  for await (const { ticks, rejects } of batches) {
    for (const tick of ticks) held.add(tick);
    if (held.length > fileLimits.heldTicks) {
      throw new UsageError(
        `it must be put in order in memory, and is over the limit of ${fileLimits.heldTicks} ticks for that; sort it oldest first, or narrow it with --from, --to or --symbol`,
      );
    }
    yield { ticks: [], rejects };
  }
  const order = new Uint32Array(held.length).map((_, index) => index);
  if (survey.newestFirst) order.reverse();
  if (sort || survey.dated || survey.rises === 0) {
    const ranks = new Map([...survey.symbols].map((symbol, rank) => [symbol, rank]));
    const rankOf = (index: number): number => ranks.get(held.symbol(index)) ?? ranks.size;
    order.sort(
      (a, b) =>
        held.time(a) - held.time(b) ||
        held.vintage(a) - held.vintage(b) ||
        (survey.newestFirst ? rankOf(a) - rankOf(b) : 0),
    );
  }
  for (let first = 0; first < order.length; first += BATCH_SIZE) {
    const ticks = Array.from(order.subarray(first, first + BATCH_SIZE), (index) => held.tick(index));
    yield { ticks, rejects: [] };
  }
}
