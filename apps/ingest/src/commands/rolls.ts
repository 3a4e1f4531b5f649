import type { Roll } from '@driftline/files';
import type { PipelineConfig } from '@driftline/pipeline';
import { formatMoment } from '@driftline/present';
import { addRoll, ROLL } from '@driftline/rates';
import { formatTime, quote, type Tick } from '@driftline/schema';

/** Under `--futures`: adds the rolls that files show to the events, and speaks up for series that have none. */
export class Rolls {
  readonly #config: PipelineConfig;
  /** Each symbol's latest rate, and its largest move so far. */
  readonly #moves = new Map<string, { rate: number; size: number; time: number }>();

  /** Every symbol of `config` must have a list of events, if only an empty one. */
  constructor(config: PipelineConfig) {
    this.#config = config;
  }

  add(roll: Roll): void {
    for (const symbol of [roll.symbol, ...this.#config.basketsOf(roll.symbol)])
      addRoll(this.#config.forSymbol(symbol).settings.events ?? [], roll);
  }

  watch(ticks: Tick[]): void {
    for (const { symbol, time, rate } of ticks) {
      const moves = this.#moves.get(symbol);
      if (!moves) {
        if (this.#moves.size < this.#config.maxSymbols) this.#moves.set(symbol, { rate, size: 0, time });
        continue;
      }
      const size = Math.abs(rate - moves.rate);
      if (size > moves.size) Object.assign(moves, { size, time });
      moves.rate = rate;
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
}
