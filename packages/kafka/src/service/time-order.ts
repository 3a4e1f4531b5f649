import { groupBy } from '../group-by.ts';

/**
 * Sort keys for a sequence of times. Those in its longest non-decreasing subsequence are their own keys; any other
 * takes the key before it, and so keeps its place.
 */
function sortingTimes(times: number[]): number[] {
  // Patience sorting: `tails[n]` ends the best subsequence of length n + 1.
  const tails: number[] = [];
  const before = times.map((time, index) => {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (times[tails[middle]] <= time) low = middle + 1;
      else high = middle;
    }
    tails[low] = index;
    return low > 0 ? tails[low - 1] : -1;
  });
  const inOrder = new Set<number>();
  let first = 0;
  for (let index = tails[tails.length - 1]; index >= 0; index = before[index]) inOrder.add((first = index));
  let latest = times[first];
  return times.map((time, index) => (inOrder.has(index) ? (latest = time) : latest));
}

/**
 * Puts each symbol's items in order of time, within the places that they hold among the rest. Those from one source
 * keep their order, so a late tick or a wrong clock is judged as it would be on a single partition.
 */
export function inTimeOrder<Item extends { source: number; tick?: { symbol: string; time: number } }>(
  items: Item[],
): Item[] {
  const ordered = [...items];
  for (const places of groupBy(items.keys(), (place) => items[place].tick?.symbol).values()) {
    const bySource = groupBy(places, (place) => items[place].source);
    if (bySource.size === 1) continue;
    [...bySource.values()]
      .flatMap((own) =>
        sortingTimes(own.map((place) => items[place].tick?.time ?? 0)).map((time, nth) => ({
          time,
          place: own[nth],
        })),
      )
      .sort((a, b) => a.time - b.time || a.place - b.place)
      .forEach(({ place }, nth) => (ordered[places[nth]] = items[place]));
  }
  return ordered;
}
