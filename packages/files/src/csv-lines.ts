import { printable } from '@driftline/schema';
import Papa from 'papaparse';

/** A spreadsheet takes text that starts so for a formula. */
const FORMULA = /^\s*[=+\-@]/;

/** Text that needs no escape and no quotes, such as a time or a code. */
const PLAIN = /^\w[\w.:-]*$/;

function cellOf(value: unknown): string {
  if (value == null) return '';
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return PLAIN.test(text) ? text : Papa.unparse([[printable(text)]], { escapeFormulae: FORMULA });
}

/** Rows as lines of CSV, in which text stays text for a terminal and a spreadsheet. An object is written as JSON. */
export function csvLines(rows: unknown[][]): string {
  return rows.map((row) => `${row.map(cellOf).join()}\n`).join('');
}
