import { DAY } from './cells/spans.ts';
import type { ReadSettings } from './options.ts';

/** Which ticks the options ask for, and in what form. */
export class Selection {
  private readonly first: number;
  private readonly last: number;
  private readonly weekdays: boolean;
  private readonly futures: boolean;
  private readonly symbols?: Set<string>;

  constructor({ from, to, weekdays = false, futures = false, symbol }: ReadSettings) {
    this.first = from?.first ?? -Infinity;
    this.last = to?.last ?? Infinity;
    this.weekdays = weekdays;
    this.futures = futures;
    this.symbols = symbol && new Set(symbol.map((name) => name.toLowerCase()));
  }

  hasTime(time: number): boolean {
    if (time < this.first || time > this.last) return false;
    // 1970-01-03 was a Saturday.
    return !this.weekdays || (((Math.floor(time / DAY) - 2) % 7) + 7) % 7 > 1;
  }

  hasSymbol(symbol: string): boolean {
    return this.symbols?.has(symbol.toLowerCase()) ?? true;
  }

  /** 100 − 94.69 is 5.310000000000002 in binary, so a future's rate is rounded to 10 decimals. */
  rateOf(value: number): number {
    return this.futures ? Math.round((100 - value) * 1e10) / 1e10 : value;
  }
}
