import type { Tick } from '@driftline/schema';
import type { RowTick } from './row-tick.ts';

const FIELDS = 4;
const [TIME, RATE, SYMBOL, POSITION] = [0, 1, 2, 3];
const PAGE = 2 ** 14;

/** One file's ticks as numbers, which take a fifth of the memory of objects. */
export class HeldTicks {
  length = 0;
  private readonly pages: Float64Array[] = [];
  private readonly symbols: string[] = [];
  private readonly symbolNumbers = new Map<string, number>();
  private readonly covariates: Tick['covariates'][] = [];
  private readonly quotes: Tick['quote'][] = [];
  private readonly asks: number[] = [];
  private readonly vintages: number[] = [];
  private readonly contracts: string[] = [];
  private source = '';

  add({ symbol, time, rate, quote, covariates, origin, ask, vintage, contract }: RowTick): void {
    const index = this.length++;
    if (index % PAGE === 0) this.pages.push(new Float64Array(FIELDS * PAGE));
    let number = this.symbolNumbers.get(symbol);
    if (number === undefined) this.symbolNumbers.set(symbol, (number = this.symbols.push(symbol) - 1));
    const page = this.pages[this.pages.length - 1];
    const at = FIELDS * (index % PAGE);
    page[at + TIME] = time;
    page[at + RATE] = rate;
    page[at + SYMBOL] = number;
    page[at + POSITION] = origin?.position ?? 0;
    if (covariates) this.covariates[index] = covariates;
    if (quote) this.quotes[index] = quote;
    if (ask !== undefined) this.asks[index] = ask;
    if (vintage !== undefined) this.vintages[index] = vintage;
    if (contract) this.contracts[index] = contract;
    this.source = origin?.source ?? '';
  }

  time(index: number): number {
    return this.field(index, TIME);
  }

  symbol(index: number): string {
    return this.symbols[this.field(index, SYMBOL)];
  }

  vintage(index: number): number {
    return this.vintages[index] ?? 0;
  }

  tick(index: number): RowTick {
    const tick: RowTick = {
      symbol: this.symbol(index),
      time: this.time(index),
      rate: this.field(index, RATE),
      covariates: this.covariates[index],
      origin: { source: this.source, position: this.field(index, POSITION) },
    };
    if (index < this.quotes.length) tick.quote = this.quotes[index];
    if (index < this.asks.length) tick.ask = this.asks[index];
    if (index < this.contracts.length) tick.contract = this.contracts[index];
    return tick;
  }

  private field(index: number, field: number): number {
    return this.pages[Math.floor(index / PAGE)][FIELDS * (index % PAGE) + field];
  }
}
