import { type Row, textOf } from '../cells/cell.ts';
import { anyNumber, isNumber } from '../cells/numbers.ts';
import { isTime } from '../cells/times.ts';
import { named, wordsOf } from './names.ts';
import { mostly, sampleColumn } from './sample.ts';

/** One rate in each row: a column, or the mid of a bid and an ask column. */
export interface Series {
  name: string;
  column: number;
  ask?: number;
}

export interface SeriesSearch {
  names: string[];
  captions: Row[];
  body: Row[];
  /** Columns that already have another use. */
  taken: number[];
  /** Whether a column names each row's symbol. */
  long: boolean;
  /** Whether rows follow these, so that a column that is empty here may yet fill. */
  continues: boolean;
}

/** The rate series of a table, and the names of the other columns of numbers. */
export function findSeries(search: SeriesSearch): { series: Series[]; leftOut: string[] } {
  const { names, captions, body, taken, long, continues } = search;
  const numeric = names.flatMap((name, column) => {
    if (taken.includes(column)) return [];
    const cells = sampleColumn(body, column);
    const holdsNumbers =
      cells.length > 0 ? cells.filter(isNumber).length * 4 > cells.length : continues && name !== '';
    return holdsNumbers ? [{ name: name || `column ${column + 1}`, column, cells }] : [];
  });

  const plausible = numeric.filter(
    ({ name, column, cells }) =>
      ![name, ...captions.map((row) => textOf(row[column]))].some((text) => named('notRate', text)) &&
      !mostly(cells, (cell) => Math.abs(anyNumber(cell)) >= 10_000 || isTime(textOf(cell))),
  );
  let series = plausible.map(({ name, column }): Series => ({ name, column }));
  if (series.some(({ name }) => /(?:^| )(?:bid|close|mid|last) yield$/.test(wordsOf(name))))
    series = series.filter(({ name }) => !wordsOf(name).endsWith(' price'));
  series = oneFromEachQuote(series);
  series = preferring(series, ({ name }) => !/^(?:open|high|low)$/.test(wordsOf(name)));
  series = preferring(series, ({ column }) => !countsRows(body, column));
  series = preferring(series, ({ name, column }) => names[column] !== '' && !named('doubtful', name));
  series = preferring(
    series,
    ({ name, column }) => !(named('maybePrice', name) && looksLikePrices(body, column)),
  );
  // Beside the "rate" of a long table, other numbers describe that rate.
  if (long) series = preferring(series, ({ name }) => named('generic', name));

  const used = new Set(series.flatMap(({ column, ask }) => [column, ask]));
  return { series, leftOut: numeric.filter(({ column }) => !used.has(column)).map(({ name }) => name) };
}

function preferring(series: Series[], test: (one: Series) => boolean): Series[] {
  return series.some(test) ? series.filter(test) : series;
}

/** Prices are near 100, and a compounded index only rises. */
function looksLikePrices(body: Row[], column: number): boolean {
  const values = sampleColumn(body, column).map(anyNumber);
  const turns = new Set(values.slice(1).map((value, index) => Math.sign(value - values[index])));
  return mostly(values, (value) => value >= 50) || turns.size === 1;
}

/** Whether a column numbers the rows: 1, 2, 3, … */
function countsRows(body: Row[], column: number): boolean {
  const values = body.slice(0, 50).map((row) => anyNumber(row[column]));
  const steps = values.slice(1).map((value, index) => value - values[index]);
  return (
    values.length >= 10 &&
    values.every(Number.isInteger) &&
    steps.every((step) => step > 0) &&
    mostly(steps, (step) => step === 1)
  );
}

/** The fields of a quote that can stand for it, best first, and then the others. */
const STANDING = ['rate', 'yield', 'close', 'settle', 'mid', 'bid', 'last', 'price', 'adj close'];
const FIELD = '(adj close|open|high|low|close|settle|last|mid|bid|ask|offer)';
const FIELD_LAST = new RegExp(`^(?:(.*?) )??${FIELD}(?: (?:price|px|yield|rate))?$`);
const FIELD_FIRST = new RegExp(`^${FIELD} (.*)$`);

/** Open, high, low and close give the close; bid and ask give the mid. `US2Y Bid` and `US2Y Ask` are one quote. */
function oneFromEachQuote(columns: Series[]): Series[] {
  const quotes = new Map<string, Map<string, Series>>();
  for (const one of columns) {
    const words = wordsOf(one.name);
    const [last, first] = [FIELD_LAST.exec(words), FIELD_FIRST.exec(words)];
    const field = last?.[2] ?? first?.[1] ?? (STANDING.includes(words) ? words : undefined);
    if (field === undefined) continue;
    const subject = (last ? (last[1] ?? '') : (first?.[2] ?? '')).replace(/^px$/, '');
    const fields = quotes.get(subject) ?? new Map<string, Series>();
    quotes.set(subject, fields);
    const key = field === 'offer' ? 'ask' : field;
    if (!fields.has(key)) fields.set(key, one);
  }

  const replaced = new Map<Series, Series | undefined>();
  for (const [subject, fields] of quotes) {
    const field = STANDING.find((name) => fields.has(name) && (name !== 'bid' || fields.has('ask')));
    const kept = field && fields.get(field);
    if (!kept || fields.size < 2) continue;
    for (const [name, one] of fields) if (name !== 'yield') replaced.set(one, undefined);
    const own = kept.name
      .replace(new RegExp(`[ _.:-]*${field}(?:[ _.:-]*(?:price|px|yield|rate))?[ _.:-]*`, 'i'), ' ')
      .trim();
    const name = subject ? own : field === 'bid' ? 'mid' : kept.name;
    replaced.set(kept, {
      name,
      column: kept.column,
      ask: field === 'bid' ? fields.get('ask')?.column : undefined,
    });
  }
  return columns.flatMap((one) => (replaced.has(one) ? (replaced.get(one) ?? []) : one));
}
