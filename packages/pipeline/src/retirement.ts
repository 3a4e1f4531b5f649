import type { Observer } from './observe/observer.ts';

/** A symbol is retired at most this share of the span after it is due. */
const PRECISION = 1 / 16;
/** The share of the symbols that may make room at once, which spreads the cost of finding them. */
const MOST_DISPLACED = 0.01;

type Symbols = ReadonlyMap<string, { observer: Observer }>;

/**
 * Finds the symbols that have been silent for a span of the feed's time: the latest that any symbol has firmly reached.
 * All that it keeps follows from the symbols' own state, so a restart changes nothing.
 */
export class Retirement {
  readonly #span: number;
  readonly #symbols: Symbols;
  #now = -Infinity;
  /** No symbol was last heard before this. */
  #oldest = -Infinity;

  constructor(span: number, symbols: Symbols) {
    this.#span = span;
    this.#symbols = symbols;
  }

  /** Call when symbols have been loaded or displaced. */
  recount(): void {
    this.#now = this.#oldest = -Infinity;
    for (const { observer } of this.#symbols.values())
      this.#now = Math.max(this.#now, observer.firmTime ?? -Infinity);
  }

  /** Notes a tick that `observer` has taken, and gives the symbols that have now expired. */
  hear(observer: Observer, time: number, touch: (symbol: string) => void): string[] | undefined {
    const before = this.#now;
    const now = (this.#now = Math.max(before, observer.firmTime ?? -Infinity));
    observer.state.heard = Math.max(now, time);
    this.#oldest = Math.min(this.#oldest, observer.state.heard);
    const period = this.#span * PRECISION;
    if (Math.floor(now / period) === Math.floor(before / period)) return undefined;
    if (now - before <= this.#span) return this.#silentAt(now);
    // A closure of the whole feed, or one symbol's wrong clock, is no silence of the others.
    for (const [symbol, { observer }] of this.#symbols) {
      if (!(heardAt(observer) < now)) continue;
      observer.state.heard = now;
      touch(symbol);
    }
    return undefined;
  }

  /** The longest silent of the symbols that have expired by the time of a new symbol's tick, for which there is no room. */
  displacedAt(time: number): string[] {
    return this.#silentAt(time).slice(0, Math.ceil(this.#symbols.size * MOST_DISPLACED));
  }

  /** Longest silent first. */
  #silentAt(time: number): string[] {
    if (time - this.#oldest <= this.#span) return [];
    const heard = [...this.#symbols].map(([symbol, { observer }]) => ({ symbol, at: heardAt(observer) }));
    this.#oldest = heard.reduce((oldest, { at }) => Math.min(oldest, at), Infinity);
    return heard
      .filter(({ at }) => time - at > this.#span)
      .sort((a, b) => a.at - b.at || (a.symbol < b.symbol ? -1 : 1))
      .map(({ symbol }) => symbol);
  }
}

/** Infinity for a symbol whose ticks are still to come. */
function heardAt({ state: { heard, timeline, waiting } }: Observer): number {
  const latest = (timeline.last ?? waiting.at(-1))?.time;
  return Math.max(heard ?? latest ?? Infinity, latest ?? -Infinity);
}
