import type { Roll } from '@driftline/files';
import type { PipelineConfig } from '@driftline/pipeline';
import { formatMoment } from '@driftline/present';
import { addRoll, ROLL } from '@driftline/rates';
import { formatTime, quote, type Tick, type TickBatch } from '@driftline/schema';

/** Under `--futures`: adds the rolls that files show to the events, and speaks up for series that have none. */
export class Rolls {
  readonly #config: PipelineConfig;
  /** The times of each symbol's rolls that the reader has found, but whose ticks have not yet been passed on. */
  readonly #ahead = new Map<string, number[]>();
  /** Each symbol's latest rate, and its largest move so far. */
  readonly #moves = new Map<string, { rate: number; size: number; time: number }>();

  /** Every symbol of `config` must have a list of events, if only an empty one. */
  constructor(config: PipelineConfig) {
    this.#config = config;
  }

  expect({ symbol, time }: Roll): void {
    if (!this.#ahead.get(symbol)?.push(time)) this.#ahead.set(symbol, [time]);
  }

  /**
   * The same ticks, with each roll added to the events just before its own. A forecast allows for the events that it
   * knows of, so adding a roll any sooner would make the figures depend on how far the reader is ahead.
   */
  async *follow(batches: AsyncIterable<TickBatch>): AsyncGenerator<TickBatch> {
    for await (const { ticks, rejects } of batches) {
      yield { ticks: [], rejects };
      let from = 0;
      for (const [at, tick] of ticks.entries()) {
        this.#watch(tick);
        const ahead = this.#ahead.get(tick.symbol);
        while (ahead && ahead[0] <= tick.time) {
          yield { ticks: ticks.slice(from, at), rejects: [] };
          from = at;
          this.#add({ symbol: tick.symbol, time: ahead.shift() as number });
        }
      }
      yield { ticks: ticks.slice(from), rejects: [] };
    }
  }

  /** A price alone cannot tell a roll from news, so the user is shown where to look. */
  warning(): string | undefined {
    const hasRolls = (symbol: string): boolean | undefined =>
      this.#config
        .forSymbol(symbol)
        .settings.events?.some(
          (event) => event.kind === ROLL && (event.symbol ?? symbol).toLowerCase() === symbol.toLowerCase(),
        );
    const largest = [...this.#moves]
      .sort(([, a], [, b]) => b.size - a.size)
      .find(([symbol]) => !hasRolls(symbol));
    if (!largest?.[1].size) return undefined;
    const [symbol, { size, time }] = largest;
    return (
      `--futures: no rolls are known for ${quote(symbol)}, whose largest move is ${Number(size.toPrecision(3))} on ${formatMoment(formatTime(time))}; ` +
      'if it joins several contracts, give the file a contract column, or list each roll in --events'
    );
  }

  /** The pipeline's calendars read these very lists, and symbols without options of their own share one. */
  #add(roll: Roll): void {
    const symbols = [roll.symbol, ...this.#config.basketsOf(roll.symbol)];
    const lists = new Set(symbols.map((symbol) => this.#config.forSymbol(symbol).settings.events ?? []));
    for (const events of lists) addRoll(events, roll);
  }

  #watch({ symbol, time, rate }: Tick): void {
    const moves = this.#moves.get(symbol);
    if (moves) {
      const size = Math.abs(rate - moves.rate);
      if (size > moves.size) Object.assign(moves, { size, time });
      moves.rate = rate;
    } else if (this.#moves.size < this.#config.maxSymbols) this.#moves.set(symbol, { rate, size: 0, time });
  }
}
