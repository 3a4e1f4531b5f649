// Open, high, low and close under names in any language. What they must be told from is a curve, whose middle tenors
// also lie between two others, and a policy rate in its corridor. The limits are rules of thumb: see series.test.ts.
import { areTenors } from './names.ts';
import { atLeast, meanGap, type NumberColumn } from './number-columns.ts';
import { best } from './sample.ts';

interface Bar {
  high: NumberColumn;
  low: NumberColumn;
  close: NumberColumn;
}

/** Each high and low next to each other, with an open and a close nearby that lie between them. */
export function findBars(columns: NumberColumn[]): { close: NumberColumn; fields: NumberColumn[] }[] {
  const found = [];
  for (let at = 0; at + 1 < columns.length; at++) {
    const pair = columns.slice(at, at + 2);
    if (areTenors(pair[0].name, pair[1].name)) continue;
    const [high, low] = atLeast(pair[0], pair[1]) ? pair : pair.toReversed();
    const inside = columns
      .slice(Math.max(0, at - 3), at + 5)
      .filter((column) => !pair.includes(column) && atLeast(high, column) && atLeast(column, low));
    const close = closeAmong(inside, high, low);
    if (!close) continue;
    found.push({ close, fields: [...pair, ...inside] });
    at += 2;
  }
  return found;
}

/** The mean distance from the last row's close to this row's open. */
function openingGap(open: NumberColumn, close: NumberColumn): number {
  const before = close.values.map((value, row) => value - close.moves[row]);
  return meanGap(open.values, before);
}

/** A bar opens where the one before closed. The less plainly the columns show that, the more else they must show. */
function closeAmong(inside: NumberColumn[], high: NumberColumn, low: NumberColumn): NumberColumn | undefined {
  const pairs = inside.flatMap((open) =>
    inside.filter((close) => close !== open).map((close) => [open, close]),
  );
  const [open, close = inside[0]] = best(pairs, ([open, close]) => [-openingGap(open, close)]) ?? [];
  if (!close) return undefined;
  const bar = { high, low, close };
  /** 0 if each bar opens at the last close, and 1 for two rates of the same moment. */
  const jump = open ? openingGap(open, close) / Math.min(openingGap(close, open), close.meanMove) : 1;
  if (jump < 0.5 && !isCorridor(bar)) return close;

  if (isCurve(bar) || !closesLikeRandomWalk(bar)) return undefined;
  /** In moves of the close. A random walk's is about 2. */
  const range = meanGap(high.values, low.values) / close.meanMove;
  if (jump < 0.75 && range < 8) return close;

  // Bars of few trades show no such order, so it takes a narrow range and the usual places.
  const follows = ({ moves }: NumberColumn): boolean => meanGap(moves, close.moves) < 0.75 * close.meanMove;
  if (!(range < (open ? 2.5 : 1) && [high, low].every(follows))) return undefined;
  const before = inside.find(({ column }) => column < low.column);
  const after = inside.findLast(({ column }) => column > low.column);
  return high.column < low.column ? (after ?? before) : after && before;
}

/** Whether the high and low move as one. */
function isCorridor({ high, low, close }: Bar): boolean {
  return meanGap(high.moves, low.moves) < close.meanMove / 10;
}

/** The gaps between the rates of a curve drift. A close falls anywhere in its bar, unless the bar is a fixed band. */
function isCurve({ high, low, close }: Bar): boolean {
  return [high, low].some((edge) => {
    const change = meanGap(edge.moves, close.moves) / meanGap(edge.values, close.values);
    return change > 1e-6 && change < 0.4;
  });
}

/** A random walk ends in the middle of its range on average, and its high and low move about as much as its close. */
function closesLikeRandomWalk({ high, low, close }: Bar): boolean {
  const place = meanGap(close.values, low.values) / meanGap(high.values, low.values);
  const movesAlike = ({ meanMove }: NumberColumn): boolean =>
    meanMove < 2 * close.meanMove && 2 * meanMove > close.meanMove;
  return place > 0.2 && place < 0.8 && [high, low].every(movesAlike);
}
