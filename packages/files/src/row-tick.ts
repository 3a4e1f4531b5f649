import { formatTick, midAfter, type Tick, type TickBatch } from '@driftline/schema';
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

/** Finds the rolls in successive batches. It takes the ticks of all files merged, for a roll may fall between two. */
export function rollFinder(): (ticks: RowTick[]) => Roll[] {
  const contracts = new Map<string, string>();
  return (ticks) => {
    const rolls: Roll[] = [];
    for (const { symbol, time, contract } of ticks) {
      if (!contract || contract === contracts.get(symbol)) continue;
      if (contracts.has(symbol)) rolls.push({ symbol, time });
      contracts.set(symbol, contract);
    }
    return rolls;
  };
}

/** What a symbol's earlier ticks leave for its next. */
interface Latest {
  symbol: string;
  quote: NonNullable<Tick['quote']>;
  contract?: string;
}

/** Turns a file's row ticks, in time order, into plain ones: a blank side is the last one quoted, and a new contract is a roll. */
export class TickFinisher {
  private readonly bySymbol = new Map<string, Latest>();

  constructor(
    private readonly selection: Selection,
    private readonly onRoll: () => void,
  ) {}

  /** Changes the batch in place, and allocates nothing for a good tick: a quote file has millions. */
  finish(batch: TickBatch): TickBatch {
    const ticks: RowTick[] = batch.ticks;
    let latest: Latest | undefined;
    let kept = 0;
    for (const tick of ticks) {
      const { symbol, origin, contract, ask } = tick;
      if (latest?.symbol !== symbol) latest = this.latestOf(symbol);
      if (contract && contract !== latest.contract) this.changeContract(latest, contract);
      if (ask !== undefined) {
        tick.rate = this.selection.rateOf(midAfter(latest.quote, tick.rate, ask));
        tick.ask = undefined;
      }
      if (Number.isNaN(tick.rate)) {
        const message = `only one side of ${symbol} has been quoted so far`;
        batch.rejects.push({ reason: 'missing', message, origin, input: formatTick(tick) });
      } else ticks[kept++] = tick;
    }
    ticks.length = kept;
    return batch;
  }

  private latestOf(symbol: string): Latest {
    let latest = this.bySymbol.get(symbol);
    if (!latest) this.bySymbol.set(symbol, (latest = { symbol, quote: {} }));
    return latest;
  }

  private changeContract(latest: Latest, contract: string): void {
    if (latest.contract !== undefined) {
      latest.quote = {};
      this.onRoll();
    }
    latest.contract = contract;
  }
}
