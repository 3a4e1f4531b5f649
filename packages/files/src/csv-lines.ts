import { printable } from '@driftline/schema';
import Papa from 'papaparse';

/** A spreadsheet takes text that starts so for a formula. */
const FORMULA = /^\s*[=+\-@]/;

function cellOf(value: unknown): unknown {
  if (typeof value === 'string') return printable(value);
  return typeof value === 'object' && value !== null ? printable(JSON.stringify(value)) : value;
}

/** Rows as lines of CSV, in which text stays text for a terminal and a spreadsheet. An object is written as JSON. */
export function csvLines(rows: unknown[][]): string {
  const cells = rows.map((row) => row.map(cellOf));
  return rows.length > 0 ? `${Papa.unparse(cells, { newline: '\n', escapeFormulae: FORMULA })}\n` : '';
}
