import { quote, UsageError } from '@driftline/schema';
// Its Node entry unzips as a stream, which fails on workbooks that Apache POI writes.
import readWorkbook from 'read-excel-file/universal';
import { type Row, textOf, toCell } from '../cells/cell.ts';
import { isTime } from '../cells/times.ts';
import { damaged } from './bytes.ts';
import type { Table } from './table.ts';

const DAY = 86_400_000;

/** The sheet that is asked for, or else the one with most dated rows. */
export async function openWorkbook(bytes: Buffer, wanted: string | undefined): Promise<Table> {
  const sheets = await readWorkbook(new Uint8Array(bytes).buffer).catch((error: unknown) => {
    throw damaged('xlsx, or a zip archive that should be unpacked first', error);
  });
  const tables = sheets.map(({ sheet, data }) => ({ sheet, rows: rowsOf(data) }));
  const datedRows = (rows: Row[]): number =>
    rows.filter((row) => row.some((cell) => isTime(textOf(cell)))).length;
  const chosen =
    wanted === undefined
      ? tables.toSorted((a, b) => datedRows(b.rows) - datedRows(a.rows))[0]
      : (tables.find(({ sheet }) => sheet.toLowerCase() === wanted.toLowerCase()) ??
        tables[Number(wanted) - 1]);
  if (!chosen) {
    throw new UsageError(
      `no sheet ${quote(wanted ?? '')}; it has ${sheets.map(({ sheet }) => quote(sheet)).join(', ')}`,
    );
  }
  const format = sheets.length > 1 ? `xlsx, sheet ${quote(chosen.sheet)} of ${sheets.length}` : 'xlsx';
  return { format, head: [{ rows: chosen.rows, firstLine: 1 }] };
}

/** A workbook's times have no zone, so they become the text that a CSV would hold. */
function rowsOf(data: unknown[][]): Row[] {
  // Serial numbers are binary fractions of a day, and the library rounds them down: a time can be 1 ms early.
  const rounded = (date: Date): number => date.getTime() + (date.getUTCMilliseconds() % 10 === 9 ? 1 : 0);
  const hasClock = new Set<number>();
  for (const row of data) {
    row.forEach(
      (value, column) => value instanceof Date && rounded(value) % DAY !== 0 && hasClock.add(column),
    );
  }
  return data.map((row) =>
    row.map((value, column) => {
      if (!(value instanceof Date)) return toCell(value);
      const text = textOf(new Date(rounded(value)));
      const clockOnly = value.getUTCFullYear() < 1900;
      return text.slice(clockOnly ? 11 : 0, hasClock.has(column) ? 23 : 10);
    }),
  );
}
