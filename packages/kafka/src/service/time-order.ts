/**
 * For each of a sequence's times, one to sort it by that never decreases. The longest run of times that are in order
 * (not always adjacent) keep their own; a stray takes the one before it, and so keeps its place.
 */
function sortingTimes(times: number[]): number[] {
  // Patience sorting: `tails[n]` ends the best run of length n + 1.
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

/** The indices of `keys`, by key. */
function indicesBy<Key>(keys: Key[]): number[][] {
  const groups = new Map<Key, number[]>();
  keys.forEach((key, index) => groups.get(key)?.push(index) ?? groups.set(key, [index]));
  return [...groups.values()];
}

/**
 * Puts each symbol's items in order of time, within the places that they hold among the rest. Those from one source
 * keep their order, so a late tick or a wrong clock is judged as it would be on a single partition.
 */
export function inTimeOrder<Item extends { source: number; tick?: { symbol: string; time: number } }>(
  items: Item[],
): Item[] {
  const ordered = [...items];
  for (const places of indicesBy(items.map(({ tick }) => tick?.symbol))) {
    const own = places.map((place) => items[place]);
    const sources = indicesBy(own.map(({ source }) => source));
    if (sources.length === 1) continue;
    const keyed = sources.flatMap((indices) =>
      sortingTimes(indices.map((index) => own[index].tick?.time ?? 0)).map((time, nth) => ({
        time,
        index: indices[nth],
      })),
    );
    keyed.sort((a, b) => a.time - b.time || a.index - b.index);
    keyed.forEach(({ index }, nth) => (ordered[places[nth]] = own[index]));
  }
  return ordered;
}
