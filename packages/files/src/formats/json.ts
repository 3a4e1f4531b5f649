import { type Row, toCell } from '../cells/cell.ts';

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
    typeof (record.rate ?? record.bid) === 'number'
  );
}

/** The records of a JSON document: itself if it is an array, or else the longest array of records among its fields. */
export function recordsOf(document: unknown): unknown[] | undefined {
  if (Array.isArray(document)) return document as unknown[];
  return Object.values(isObject(document) ? document : {})
    .filter((value): value is unknown[] => Array.isArray(value) && isObject(value[0]))
    .sort((a, b) => b.length - a.length)[0];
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
