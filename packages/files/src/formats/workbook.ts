import { quote, UsageError } from '@driftline/schema';
import { unzipSync } from 'fflate';
// Its Node entry unzips as a stream, which fails on workbooks that Apache POI writes.
import readWorkbook from 'read-excel-file/universal';
import { type Row, textOf, toCell } from '../cells/cell.ts';
import { isTime } from '../cells/times.ts';
import { fileLimits } from '../limits.ts';
import { damaged } from './bytes.ts';
import type { Table } from './table.ts';

const DAY = 86_400_000;

/** The sheet that is asked for, or else the one with most dated rows. */
export async function openWorkbook(bytes: Buffer, wanted: string | undefined): Promise<Table> {
  const sheets = await readSheets(bytes).catch((error: unknown) => {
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

/** The library holds all of a workbook's XML and pads each sheet to a rectangle, so both are measured first. */
async function readSheets(bytes: Buffer): ReturnType<typeof readWorkbook<number>> {
  const { unpackedBytes, workbookCells } = fileLimits;
  let unpacked = 0;
  unzipSync(bytes, {
    filter: ({ size, originalSize }) => {
      unpacked += Math.max(size, originalSize);
      return false;
    },
  });
  if (unpacked > unpackedBytes) {
    throw new UsageError(
      `it unpacks to more than the limit of ${unpackedBytes / 2 ** 20} MiB; save the sheet as CSV`,
    );
  }
  const parts = Object.values(unzipSync(bytes, { filter: ({ name }) => name.endsWith('.xml') }));
  if (parts.reduce((sum, part) => sum + cellsSpanned(part), 0) > workbookCells) {
    throw new UsageError(
      `its sheets span more than the limit of ${workbookCells} cells; look for a stray cell far from the table`,
    );
  }
  return readWorkbook(new Uint8Array(bytes).buffer);
}

function cellsSpanned(xml: Uint8Array): number {
  let [rows, columns] = [0, 0];
  // A cell that is only formatted closes its own tag.
  for (const [, letters, row] of new TextDecoder()
    .decode(xml)
    .matchAll(/ r="([A-Z]+)(\d+)"[^<>/]{0,200}>/g)) {
    let column = 0;
    for (const letter of letters) column = 26 * column + letter.charCodeAt(0) - 64;
    columns = Math.max(columns, column);
    rows = Math.max(rows, Number(row));
  }
  return rows * columns;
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
