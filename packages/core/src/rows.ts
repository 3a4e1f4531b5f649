/**
 * A queue of numeric rows, held by column. Rows are numbered from the first ever appended, and any run of
 * them is contiguous, so loops read plain typed arrays. Appending is amortised O(1).
 */
export class Rows {
  /** The number of the oldest row still held. */
  start: number;
  /** One past the number of the newest row. */
  end: number;
  #columns: Float64Array[];
  /** The number of the row at position 0 of the columns. */
  #origin: number;

  constructor(width: number, start = 0) {
    this.#columns = Array.from({ length: width }, () => new Float64Array(32));
    this.start = this.end = this.#origin = start;
  }

  append(row: ArrayLike<number>): void {
    if (this.end - this.#origin === this.#columns[0].length) this.#makeRoom();
    this.end++;
    this.replaceLast(row);
  }

  replaceLast(row: ArrayLike<number>): void {
    this.set(this.end - 1, row, this.#columns.length);
  }

  /** Sets the first `width` numbers of a row. */
  set(number: number, row: ArrayLike<number>, width = row.length): void {
    const columns = this.#columns;
    const position = number - this.#origin;
    for (let field = 0; field < width; field++) columns[field][position] = row[field];
  }

  at(row: number, field: number): number {
    return this.#columns[field][row - this.#origin];
  }

  /** The first row held whose first number passes a test that all later rows pass too; `end` if none does. */
  search(passes: (time: number) => boolean): number {
    let low = this.start;
    for (let high = this.end; low < high;) {
      const middle = Math.floor((low + high) / 2);
      if (passes(this.at(middle, 0))) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Views of rows `from` up to `to`, valid until the next append. */
  slice(from: number, to: number): Float64Array[] {
    return this.#columns.map((column) => column.subarray(from - this.#origin, to - this.#origin));
  }

  #makeRoom(): void {
    const capacity = Math.ceil((this.end - this.start) * 1.25) + 32;
    this.#columns = this.slice(this.start, this.end).map((held) => {
      const column = new Float64Array(capacity);
      column.set(held);
      return column;
    });
    this.#origin = this.start;
  }
}
