import { quote, UsageError } from '@driftline/schema';
import { textOf } from '../cells/cell.ts';
import { columnName, named, wordsOf } from './names.ts';
import {
  isAmountBeside,
  isCalledRateOrSpread,
  isChangeOf,
  isCount,
  isCountOrCodeBeside,
  isNamedOtherwise,
  isNamedPrice,
  isPolicyRateBeside,
  isPriceBeside,
  looksLikeFutures,
  looksLikePercent,
  looksLikeYield,
} from './not-rates.ts';
import { medianSize, type NumberColumn, numberColumns, type TableSample } from './number-columns.ts';
import { findQuotes, type Quote } from './quotes.ts';
import { mostly, sampleColumn, spread } from './sample.ts';

/** One rate in each row: a column, or the mid of a bid and an ask column. */
export interface Series {
  name: string;
  column: number;
  ask?: number;
  /** The column that names the futures contract behind each price. */
  contract?: number;
}

export interface FoundSeries {
  series: Series[];
  /** The names of the other columns of numbers. */
  leftOut: string[];
  /** Whether they could all be futures prices, though `--futures` is not given. */
  nearPar: boolean;
}

/** How many columns to each side a column is compared with. */
const REACH = 32;
/** 112-18+ and 112'185 are both 112 and 18½ thirty-seconds. */
const THIRTY_SECONDS = /^(?:[4-9]\d|[12]\d\d)[-'’ ](?:[0-2]\d|3[01])(?:[+\d¼½¾]| \d\/\d)?$/;

const nameOf = ({ name, column }: NumberColumn): string => columnName(name, column);

/** The rate series of a table, judged by each column's name, its values and its neighbours. */
export function findSeries(table: TableSample, futures = false): FoundSeries {
  const { columns, times, intraday } = numberColumns(table);
  let left = columns.filter((column) => !column.outOfRange && !isNamedOtherwise(column));
  left = preferring(left, (column) => !isCount(column, times));
  left = preferring(
    left,
    (_, at) =>
      !standsIn(isCountOrCodeBeside, left, at) || (!intraday && standsIn(isPolicyRateBeside, left, at)),
  );
  if (!left.some(looksLikeYield)) refuseThirtySeconds(table);
  left = withoutAny(left, isChangeOf);
  left = withoutAny(left, isAmountBeside);
  left = futures ? preferring(left, ({ level }) => level > 50) : withoutPrices(left);

  const { quotes, others } = findQuotes(left, intraday);
  let found = [...quotes, ...others.map((main): Quote => ({ name: main.name, main, fields: [] }))];
  found.sort((a, b) => a.main.column - b.main.column);
  found = preferring(found, ({ name }) => !/^(?:open|high|low)$/.test(wordsOf(name)));
  found = preferring(
    found,
    ({ name, main, fields }) =>
      name !== '' && (!named('doubtful', name) || (fields.length > 0 && looksLikePercent(main))),
  );
  // Beside the "rate" of a long table, other numbers describe that rate.
  if (table.symbolColumns.length > 0) found = preferring(found, ({ name }) => named('generic', name));

  const used = new Set(found.flatMap(({ main, ask }) => [main, ask]));
  const mains = found.map(({ main }) => main);
  if (!futures) refuseFutures(mains);
  return {
    series: found.map(({ name, main: { column }, ask }) => ({
      name: columnName(name, column),
      column,
      ask: ask?.column,
    })),
    leftOut: columns.filter((column) => !used.has(column)).map(nameOf),
    nearPar: !futures && mains.every(looksLikeFutures),
  };
}

/** The columns that the user has named, which are not judged. */
export function givenSeries(table: TableSample, wanted: number[], futures = false): FoundSeries {
  const taken = table.names.flatMap((_, column) => (wanted.includes(column) ? [] : column));
  const { columns } = numberColumns({ ...table, taken });
  refuseThirtySeconds({ ...table, taken });
  return {
    series: wanted.map((column) => ({ name: columnName(table.names[column], column), column })),
    leftOut: [],
    nearPar: !futures && columns.length > 0 && columns.every(looksLikeFutures),
  };
}

/** Those that pass, unless none does. */
function preferring<Item>(items: Item[], test: (item: Item, at: number) => boolean): Item[] {
  const passing = items.filter(test);
  return passing.length > 0 ? passing : items;
}

type Relation = (column: NumberColumn, neighbour: NumberColumn) => boolean;

/** Whether the column at this index stands in the relation to any of its neighbours. */
function standsIn(relation: Relation, columns: NumberColumn[], at: number): boolean {
  return columns
    .slice(Math.max(0, at - REACH), at + REACH)
    .some((other) => other !== columns[at] && relation(columns[at], other));
}

function withoutAny(columns: NumberColumn[], relation: Relation): NumberColumn[] {
  return preferring(columns, (_, at) => !standsIn(relation, columns, at));
}

function withoutPrices(columns: NumberColumn[]): NumberColumn[] {
  const quotesYields = columns.some(({ name }) => /(?:^| )(?:bid|close|mid|last) yield$/.test(wordsOf(name)));
  const left = columns.filter(({ name }) => !(quotesYields && wordsOf(name).endsWith(' price')));
  return preferring(withoutAny(left, isPriceBeside), (column) => !isNamedPrice(column));
}

/** Nothing but futures stays near 100 and moves by hundredths: a spread of 95 bp, or a policy rate of 95%, moves by whole points. */
function refuseFutures(columns: NumberColumn[]): void {
  const isFutures = (column: NumberColumn): boolean =>
    column.judged &&
    looksLikeFutures(column) &&
    column.meanMove > 0 &&
    medianSize(column.moves) < 0.1 &&
    !column.moves.some((move) => Math.abs(move) >= 2) &&
    !isCalledRateOrSpread(column);
  if (columns.length === 0 || !columns.every(isFutures)) return;
  throw new UsageError(
    `${quote(nameOf(columns[0]))} is near ${Math.round(columns[0].level)}, like a price; give --futures if the rate is 100 minus it, or name it with --column if it is a rate`,
  );
}

function refuseThirtySeconds({ names, body, taken }: TableSample): void {
  const some = spread(body, 60);
  for (const [column, name] of names.entries()) {
    const texts = taken.includes(column) ? [] : sampleColumn(some, column).map(textOf);
    if (!mostly(texts, (text) => THIRTY_SECONDS.test(text))) continue;
    throw new UsageError(
      `${quote(columnName(name, column))} holds bond prices in 32nds, such as ${quote(texts[0])}, not rates; export the yields instead`,
    );
  }
}
