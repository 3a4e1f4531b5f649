import { quote, UsageError } from '@driftline/schema';
import { unzipSync } from 'fflate';
// Its Node entry unzips as a stream, which fails on workbooks that Apache POI writes.
import readWorkbook from 'read-excel-file/universal';
import { type Row, textOf, toCell } from '../cells/cell.ts';
import { DAY } from '../cells/spans.ts';
import { isTime } from '../cells/times.ts';
import { fileLimits } from '../limits.ts';
import { damaged } from './bytes.ts';
import type { Table } from './table.ts';

/** The first day of the date system that old Macs began, and how far its serial numbers are behind the usual ones. */
const SYSTEM_1904 = { start: Date.UTC(1904, 0), behind: 1462 * DAY };

interface Workbook {
  sheets: Awaited<ReturnType<typeof readWorkbook<number>>>;
  /** What must be added to the library's dates, in milliseconds. */
  shift: number;
}

/** The sheet that is asked for, or else the one with most dated rows. */
export async function openWorkbook(bytes: Buffer, wanted: string | undefined): Promise<Table> {
  const { sheets, shift } = await readSheets(bytes).catch((error: unknown) => {
    throw damaged('xlsx, or a zip archive that should be unpacked first', error);
  });
  const tables = sheets.map(({ sheet, data }) => ({ sheet, rows: rowsOf(data, shift) }));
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
async function readSheets(bytes: Buffer): Promise<Workbook> {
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
  const parts = unzipSync(bytes, { filter: ({ name }) => name.endsWith('.xml') });
  if (Object.values(parts).reduce((sum, part) => sum + cellsSpanned(part), 0) > workbookCells) {
    throw new UsageError(
      `its sheets span more than the limit of ${workbookCells} cells; look for a stray cell far from the table`,
    );
  }
  // The library knows the 1904 system by Excel's date1904="1", but not by LibreOffice's "true".
  const overlooked = new TextDecoder().decode(parts['xl/workbook.xml']).includes('date1904="true"');
  return {
    sheets: await readWorkbook(new Uint8Array(bytes).buffer),
    shift: overlooked ? SYSTEM_1904.behind : 0,
  };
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
function rowsOf(data: unknown[][], shift: number): Row[] {
  // Serial numbers are binary fractions of a day, and the library rounds them down: a time can be 1 ms early.
  const timeOf = (date: Date): number =>
    date.getTime() + shift + (date.getUTCMilliseconds() % 10 === 9 ? 1 : 0);
  // A time of day is a serial below 1, and so falls on the first day of the workbook's date system.
  const isClock = (time: number): boolean =>
    time < Date.UTC(1900, 0) || (time >= SYSTEM_1904.start && time < SYSTEM_1904.start + DAY);
  const [hasClock, hasDate] = [new Set<number>(), new Set<number>()];
  for (const row of data) {
    row.forEach((value, column) => {
      if (!(value instanceof Date)) return;
      if (timeOf(value) % DAY !== 0) hasClock.add(column);
      if (!isClock(timeOf(value))) hasDate.add(column);
    });
  }
  return data.map((row) =>
    row.map((value, column) => {
      if (!(value instanceof Date)) return toCell(value);
      const text = textOf(new Date(timeOf(value)));
      const clockOnly = !hasDate.has(column) || timeOf(value) < Date.UTC(1900, 0);
      return clockOnly ? text.slice(11, 23) : text.slice(0, hasClock.has(column) ? 23 : 10);
    }),
  );
}
