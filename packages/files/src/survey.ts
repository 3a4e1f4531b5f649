import { SHORTEST_DAY } from './cells/spans.ts';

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
  /** What the file says that its symbols are. */
  readonly labels = new Map<string, string>();
  private first = NaN;
  private last = NaN;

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
    if (Math.abs(gap) < SHORTEST_DAY) this.dated = false;
  }

  addSymbol(symbol: string, label?: string): void {
    if (this.symbols.size >= MOST_SYMBOLS) return;
    this.symbols.add(symbol);
    if (label && label !== symbol) this.labels.set(symbol, label);
  }

  addUnreadable(line: number, message: string): void {
    this.unreadable++;
    this.firstProblem ||= `line ${line}: ${message}`;
  }

  get newestFirst(): boolean {
    return this.falls > 2 * this.rises && this.last < this.first;
  }

  get isShuffled(): boolean {
    return 4 * Math.min(this.rises, this.falls) > this.rises + this.falls;
  }
}
