import { formatTick, type Tick, type TickBatch } from '@driftline/schema';
import type { Selection } from './selection.ts';

/** A tick as its row gives it, with what can be settled only once the ticks are in time order. */
export interface RowTick extends Tick {
  /** Given for a quote, whose `rate` is then its bid. A side that is blank is NaN. */
  ask?: number;
  /** Of two ticks for one time, that with the higher vintage comes later. */
  vintage?: number;
  contract?: string;
}

/** The first tick of a futures series' next contract. The move up to it is no move of the rate. */
export interface Roll {
  symbol: string;
  /** Epoch milliseconds. */
  time: number;
}

/** Turns a file's row ticks, in time order, into plain ones: a blank side is the last one quoted, and a new contract is a roll. */
export class TickFinisher {
  private readonly quotes = new Map<string, { bid: number; ask: number }>();
  private readonly contracts = new Map<string, string>();

  constructor(
    private readonly selection: Selection,
    private readonly onRoll: (roll: Roll) => void,
  ) {}

  /** Changes the ticks in place: a quote file has millions. */
  finish({ ticks, rejects }: TickBatch): TickBatch {
    const finished = ticks.filter((tick: RowTick) => {
      const { symbol, origin, contract, ask } = tick;
      if (contract) this.follow(tick, contract);
      if (ask === undefined) return true;
      tick.rate = this.midOf(tick, ask);
      tick.ask = undefined;
      if (!Number.isNaN(tick.rate)) return true;
      const message = `only one side of ${symbol} has been quoted so far`;
      rejects.push({ reason: 'missing', message, origin, input: formatTick(tick) });
      return false;
    });
    return { ticks: finished, rejects };
  }

  private follow({ symbol, time }: Tick, contract: string): void {
    const previous = this.contracts.get(symbol);
    if (previous === contract) return;
    this.contracts.set(symbol, contract);
    if (previous === undefined) return;
    this.quotes.delete(symbol);
    this.onRoll({ symbol, time });
  }

  private midOf({ symbol, rate: bid }: Tick, ask: number): number {
    let quote = this.quotes.get(symbol);
    if (!quote) this.quotes.set(symbol, (quote = { bid, ask }));
    if (!Number.isNaN(bid)) quote.bid = bid;
    if (!Number.isNaN(ask)) quote.ask = ask;
    return this.selection.rateOf((quote.bid + quote.ask) / 2);
  }
}
