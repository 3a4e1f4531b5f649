const HOUR = 3_600_000;
const DAY = 24 * HOUR;
/** Symbols that are remembered, so that memory is bounded whatever a column holds. */
export const MOST_SYMBOLS = 100_000;

/** What one pass over a file has seen, before any selection. */
export class Survey {
  /** Rows of data, readable or not. */
  rows = 0;
  unreadable = 0;
  /** The first of those, as `line 7: why`. */
  firstProblem = '';
  /** Titles, notes and footers. */
  skipped = 0;
  /** How often time went forwards, and backwards, from one row to the next. */
  rises = 0;
  falls = 0;
  /** No two consecutive rows are less than about a day apart, unless they share their time. */
  dated = true;
  /** In order of appearance. */
  readonly symbols = new Set<string>();
  private first = NaN;
  private last = NaN;
  private readonly firstGaps: number[] = [];

  addTime(time: number): void {
    const gap = time - this.last;
    this.last = time;
    if (gap === 0) return;
    if (Number.isNaN(gap)) {
      this.first = time;
      return;
    }
    if (gap > 0) this.rises++;
    else this.falls++;
    if (Math.abs(gap) < 20 * HOUR) this.dated = false;
    if (this.firstGaps.length < 200) this.firstGaps.push(Math.abs(gap));
  }

  addSymbol(symbol: string): void {
    if (this.symbols.size < MOST_SYMBOLS) this.symbols.add(symbol);
  }

  addUnreadable(line: number, message: string): void {
    this.unreadable++;
    this.firstProblem ||= `line ${line}: ${message}`;
  }

  get newestFirst(): boolean {
    return this.falls > 2 * this.rises && this.last < this.first;
  }

  /** The usual spacing of the first rows, in words; undefined if they are too few or in no order. */
  get spacing(): string | undefined {
    if (this.firstGaps.length === 0 || 4 * Math.min(this.rises, this.falls) > this.rises + this.falls)
      return undefined;
    const gap = this.firstGaps.toSorted((a, b) => a - b)[(this.firstGaps.length - 1) >> 1];
    const days = Math.round(gap / DAY);
    if (this.dated)
      return CALENDAR.find(([least, most]) => days >= least && days <= most)?.[2] ?? `every ${days}d`;
    const [size, unit] = UNITS.find(([milliseconds]) => gap >= milliseconds) ?? [1, 'ms'];
    return `every ${Number((gap / size).toPrecision(3))}${unit}`;
  }
}

const CALENDAR = [
  [1, 1, 'daily'],
  [7, 7, 'weekly'],
  [28, 33, 'monthly'],
  [89, 94, 'quarterly'],
  [364, 367, 'yearly'],
] as const;
const UNITS = [
  [HOUR, 'h'],
  [60_000, 'm'],
  [1000, 's'],
] as const;
