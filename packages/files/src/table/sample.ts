import type { Cell, Row } from '../cells/cell.ts';
import { isMissing } from '../cells/numbers.ts';

/** At most `count` items, evenly spaced from the first to the last. */
export function spread<Item>(items: Item[], count: number): Item[] {
  if (items.length <= count) return items;
  return Array.from(
    { length: count },
    (_, index) => items[Math.round((index * (items.length - 1)) / (count - 1))],
  );
}

/** Some of a column's cells that are not missing, from all over the rows. */
export function sampleColumn(rows: Row[], column: number, count = 60): Cell[] {
  const present = (some: Row[]): Cell[] => some.map((row) => row[column]).filter((cell) => !isMissing(cell));
  const cells = present(spread(rows, count));
  return cells.length >= count / 4 ? cells : spread(present(rows), count);
}

/** Whether more than half of the items pass. */
export function mostly<Item>(items: Item[], test: (item: Item) => boolean): boolean {
  return items.filter(test).length * 2 > items.length;
}

/** The item whose scores are highest, compared in order; the first of equals. */
export function best<Item>(items: Item[], scoresOf: (item: Item) => (number | boolean)[]): Item | undefined {
  const compare = (a: number[], b: number[]): number =>
    b.map((score, index) => score - a[index]).find(Boolean) ?? 0;
  return items
    .map((item) => ({ item, scores: scoresOf(item).map(Number) }))
    .sort((a, b) => compare(a.scores, b.scores))[0]?.item;
}
