import { quote, UsageError } from '@driftline/schema';
import { type Row, textOf, toCell } from '../cells/cell.ts';
import { mayCountTime } from '../cells/counted-times.ts';
import { isNumber } from '../cells/numbers.ts';
import { isTime } from '../cells/times.ts';
import type { ReadSettings } from '../options.ts';
import { named } from '../table/names.ts';

type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject => typeof value === 'object' && value !== null;

/** The value of JSON text, or undefined if it is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether a value has the fields of a tick as feeds send it, or is an array that starts with one. */
export function isTickRecord(value: unknown): boolean {
  const record: unknown = Array.isArray(value) ? value[0] : value;
  return (
    isObject(record) &&
    'symbol' in record &&
    'time' in record &&
    typeof (record.rate ?? record.bid ?? record.ask) === 'number'
  );
}

/** Records are ticks as feeds send them, unless their fields or the options say that they are rows of a table. */
export function areTicks(
  records: unknown[],
  { column, dateColumn, dateFormat, dateOrder, timezone }: ReadSettings,
): boolean {
  return (
    records.slice(0, 100).some(isTickRecord) && !(column ?? dateColumn ?? dateFormat ?? dateOrder ?? timezone)
  );
}

/** An array of records within a JSON document. */
export interface RecordArray {
  /** The keys and indices that lead to it. */
  path: string[];
  records: unknown[];
}

const DEEPEST = 8;

/** Unlike a footnote. A record that has only a year is dated too. */
function isDated(record: unknown): boolean {
  const cells = Object.values(record as JsonObject).map((value) => toCell(unwrap(value)));
  return cells.some((cell) => isTime(textOf(cell)) || mayCountTime(cell));
}

/** The arrays of records in a document, outermost first. The document itself is one if it is an array. */
export function recordArrays(value: unknown, path: string[] = []): RecordArray[] {
  if (!isObject(value) || path.length > DEEPEST) return [];
  const within = (): RecordArray[] =>
    Object.entries(value).flatMap(([key, inner]) => recordArrays(inner, [...path, key]));
  if (!Array.isArray(value)) return within();
  if (path.length > 0 && !isObject(value[0])) return [];
  // A list of series, or a response in two parts, has more dated records inside one item than it has items.
  const wraps = value
    .slice(0, 2)
    .some((item, index) =>
      recordArrays(item, [...path, String(index)]).some(
        ({ records }) => records.length > value.length && !Array.isArray(records[0]) && isDated(records[0]),
      ),
    );
  return wraps ? within() : [{ path, records: value }];
}

function fieldsOf(record: JsonObject): JsonObject {
  return isObject(record.covariates) ? { ...record.covariates, ...record } : record;
}

/** `{"v": 3.25}` stands for 3.25. */
function unwrap(value: unknown): unknown {
  const inner = isObject(value) ? Object.values(value) : [];
  return inner.length === 1 ? inner[0] : value;
}

/** The names of the fields that these records have, in order of appearance. Arrays have none. */
export function columnsOf(records: unknown[]): string[] | undefined {
  const names = new Set<string>();
  for (const record of records) {
    if (isObject(record) && !Array.isArray(record)) for (const name in fieldsOf(record)) names.add(name);
  }
  return names.size > 0 ? [...names] : undefined;
}

/** Records as the rows of a table. */
export function recordRows(records: unknown[], columns: string[] | undefined): Row[] {
  return records.map((record) => {
    if (Array.isArray(record)) return record.map(toCell);
    if (!isObject(record) || !columns) return [toCell(record)];
    const fields = fieldsOf(record);
    return columns.map((name) => toCell(unwrap(fields[name])));
  });
}

/** By names alone. Beside the "rate" of a long table, other numbers describe that rate. */
function mayBeSeries(name: string, columns: string[]): boolean {
  const has = (kind: 'symbol' | 'generic'): boolean => columns.some((column) => named(kind, column));
  if (has('symbol') && has('generic')) return named('generic', name);
  return named('rate', name) || !(named('notRate', name) || named('quantity', name));
}

/** The columns are those of the first records, so a later field of rates would be lost unseen. */
export function refuseNewSeries(records: unknown[], columns: string[] = []): void {
  const known = new Set(columns);
  const fields = columnsOf(records)?.filter((name) => !known.has(name) && mayBeSeries(name, columns)) ?? [];
  const late = fields.find((name) => recordRows(records, [name]).some(([cell]) => isNumber(cell)));
  if (late !== undefined) {
    throw new UsageError(
      `the field ${quote(late)} first appears far down; give it to the first record, as null, or choose others with --column`,
    );
  }
}
