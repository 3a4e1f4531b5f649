/** Rows that are held at most. */
const CAPACITY = 32;

/** A few rows of numbers, side by side in memory. It allocates nothing after its construction. */
export class RowQueue {
  length = 0;
  readonly #numbers: Float64Array;
  readonly #row: Float64Array;
  readonly #width: number;

  constructor(width: number) {
    this.#width = width;
    this.#numbers = new Float64Array((CAPACITY + 1) * width);
    this.#row = this.#numbers.subarray(CAPACITY * width);
  }

  /** Adds a copy of a row, and says whether there is room for another. */
  push(row: ArrayLike<number>): boolean {
    const first = this.length++ * this.#width;
    for (let field = 0; field < this.#width; field++) this.#numbers[first + field] = row[field];
    return this.length < CAPACITY;
  }

  at(index: number, field: number): number {
    return this.#numbers[index * this.#width + field];
  }

  /** Empties the queue, and visits the rows that it held, oldest first. Each is valid until the next. */
  drain(visit: (row: Float64Array) => void): void {
    const { length } = this;
    this.length = 0;
    for (let index = 0; index < length; index++) {
      for (let field = 0; field < this.#width; field++) this.#row[field] = this.at(index, field);
      visit(this.#row);
    }
  }
}
