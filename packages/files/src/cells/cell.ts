/** One cell of a table. Text formats give only strings; a Date is an exact instant. */
export type Cell = string | number | Date;
export type Row = Cell[];

/** Consecutive rows of a table. */
export interface RowBlock {
  rows: Row[];
  /** The line (or row, or record) of `rows[0]`, from 1. Each row takes one; blank lines are rows too. */
  firstLine: number;
  /** In place of rows: ticks of a JSON document, already parsed. */
  records?: unknown[];
  /** A row as it was written, where the format is text. */
  source?: (index: number) => string;
  /** The input ends in this block's last row, with no line end. */
  unterminated?: boolean;
}

/** A cell as trimmed text; an absent one is empty. */
export function textOf(cell: Cell | undefined): string {
  if (typeof cell === 'string') return cell.trim();
  return cell instanceof Date ? (cell.toJSON() ?? '') : String(cell ?? '');
}

/** A cell as a name, with one plain space for each run of spaces, line ends and control characters. */
export function nameOf(cell: Cell | undefined): string {
  return textOf(cell)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .normalize();
}

const isEmpty = (cell: Cell): boolean => textOf(cell) === '';

export function isBlank(row: Row): boolean {
  return row.every(isEmpty);
}

/** Any value of a typed format as a cell. */
export function toCell(value: unknown): Cell {
  if (typeof value === 'string' || typeof value === 'number' || value instanceof Date) return value;
  return typeof value === 'bigint' || typeof value === 'boolean' ? String(value) : '';
}
