import type { Estimate } from '@driftline/rates/record';
import { quote } from '@driftline/schema';

/** A break in what a subscriber gets. `after` and `next` are the sequence numbers on either side of it. */
export type Gap = { message: string } & (
  | {
      /** `missed`: the source no longer holds those between. `restarted`: the symbol is being estimated anew. */
      reason: 'missed' | 'restarted';
      symbol: string;
      after: number;
      next: number;
    }
  | { reason: 'unreadable' }
);

/** How a subscription without `onGap` ends at its first gap. */
export class GapError extends Error {
  override name = 'GapError';

  constructor(readonly gap: Gap) {
    super(`${gap.message}; give onGap to go on past gaps`);
  }
}

/** Follows each symbol's sequence numbers, so that no source can skip or repeat an estimate unnoticed. */
export class Sequences {
  /** Once the source's backlog is through, a symbol not seen yet is new, and must start at 1. */
  caughtUp = false;
  private readonly last = new Map<string, { sequence: number; json: string }>();

  /** Whether a symbol's next estimate would be its first, and part of the backlog. */
  isOpening(symbol: string): boolean {
    return !this.caughtUp && !this.last.has(symbol);
  }

  /** What lies between `estimate` and its symbol's last one: undefined if nothing does. */
  advance({ symbol, sequence: next }: Estimate, json: string): Gap | 'repeat' | undefined {
    const last = this.last.get(symbol);
    const isOpening = this.isOpening(symbol);
    // A replay of a corrected file has the same sequence, time and config, so only the whole record tells.
    if (last?.json === json) return 'repeat';
    this.last.set(symbol, { sequence: next, json });

    const after = last?.sequence ?? 0;
    if (next === after + 1 || isOpening) return undefined;
    return next > after
      ? {
          reason: 'missed',
          symbol,
          after,
          next,
          message: `${quote(symbol)}: missed estimates ${after + 1} to ${next - 1}`,
        }
      : {
          reason: 'restarted',
          symbol,
          after,
          next,
          message: `${quote(symbol)}: ${next < after ? `the sequence went back from ${after} to ${next}` : `estimate ${next} was made anew`}`,
        };
  }
}
