import { type Row, textOf } from '../cells/cell.ts';
import { named } from './names.ts';
import { mostly, sampleColumn, spread } from './sample.ts';
import { symbolCell } from './symbol-columns.ts';
import type { TimeColumn } from './time-column.ts';

/** An exchange's month letter or a month's name, then the year: SR3H4, ZQ K24, MAR 2024. */
const CONTRACT_CODE = /(?:[FGHJKMNQUVXZ] ?|\p{L}{3}[ -]?)(?:\d\d?|20\d\d)(?: \p{L}+)?$/u;
/** A contract is the front one for at least a month, which is more than this many fixings. */
const SHORTEST_TERM = 10;

/** The columns that say which contract each price of a continuous futures series is from. */
export function findContractColumns(
  names: string[],
  body: Row[],
  symbolColumns: number[],
  taken: number[],
): number[] {
  const some = spread(body, 60);
  return names.flatMap((name, column) => {
    const texts = taken.includes(column) ? [] : sampleColumn(some, column).map(textOf);
    const mayBe =
      (texts.length > 0 && named('contract', name)) || mostly(texts, (text) => CONTRACT_CODE.test(text));
    return mayBe && seldomChanges(body, column, symbolColumns) ? column : [];
  });
}

/** Whether a column gives the contracts of one series in turn. It gives symbols instead if one of them is `wanted`. */
export function joinsContracts(
  column: number,
  body: Row[],
  time: TimeColumn,
  wanted: string[] = [],
): boolean {
  const contracts = body.map((row) => textOf(row[column]).toLowerCase());
  if (wanted.some((symbol) => contracts.includes(symbol.toLowerCase()))) return false;
  const runs = contracts.filter((contract, at) => contract !== contracts[at - 1]);
  const times = new Set(body.map((row) => textOf(time.cellOf(row))));
  return runs.length > 1 && new Set(runs).size === runs.length && times.size === body.length;
}

/** Unlike days to expiry. It is judged by the number of values, so the rows may be in any order. */
function seldomChanges(body: Row[], column: number, symbolColumns: number[]): boolean {
  const symbols = new Set(body.map((row) => symbolCell(row, symbolColumns)));
  const values = new Set(body.map((row) => textOf(row[column])));
  return values.size <= 2 * symbols.size + body.length / SHORTEST_TERM;
}
