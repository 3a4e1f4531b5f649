import type { WindowMarks } from '@driftline/core';

export const ROWS_PER_PART = 32;

export const partOfRow = (row: number): number => Math.floor(row / ROWS_PER_PART);

/** Rows that left the window before they were written are zeros, so that a row's place in its part is fixed. */
export function packRows(columns: Float64Array[], skipped: number): Uint8Array {
  const width = columns.length;
  const bytes = Buffer.allocUnsafe((skipped + columns[0].length) * width * 8).fill(0);
  for (let field = 0; field < width; field++) {
    const column = columns[field];
    for (let row = 0; row < column.length; row++)
      bytes.writeDoubleLE(column[row], ((skipped + row) * width + field) * 8);
  }
  return bytes;
}

/** Stored rows of `width` numbers, of which those at `places` are wanted. A place of −1 gives NaN. */
export function* unpackRows(
  { start, end }: WindowMarks,
  { width, places }: { width: number; places: number[] },
  get: (part: number) => Uint8Array,
): Generator<Float64Array> {
  const fields = new Float64Array(places.length).fill(NaN);
  for (let row = start; row < end;) {
    const { buffer, byteOffset, byteLength } = get(partOfRow(row));
    const view = new DataView(buffer, byteOffset, byteLength);
    do {
      for (let field = 0; field < places.length; field++) {
        if (places[field] >= 0)
          fields[field] = view.getFloat64(((row % ROWS_PER_PART) * width + places[field]) * 8, true);
      }
      yield fields;
    } while (++row < end && row % ROWS_PER_PART !== 0);
  }
}
