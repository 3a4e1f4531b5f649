import type { Estimate } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { defer, filter, map, type Observable } from 'rxjs';
import { type Gap, GapError, Sequences } from './gap.ts';
import { parseEstimate } from './parse-estimate.ts';

export type Connection = { connected: true } | { connected: false; cause: Error };

export interface FollowOptions {
  /** Default: all. */
  symbols?: string[];
  /** Start with each symbol's latest estimate (the default), or with all that the source still holds. */
  from?: 'latest' | 'beginning';
  /** Called before the estimate that follows a gap. Without it, a gap ends the subscription with a `GapError`. */
  onGap?: (gap: Gap) => void;
  /** Called when the connection is made or lost. A lost one is retried. */
  onConnection?: (connection: Connection) => void;
}

/** What a source delivers: an estimate's JSON, or word that what it held at the start is through. */
export type Delivery = { json: string } | 'caught-up';

/** Kept beside the estimates, so that they stay as they were published. */
const openings = new WeakSet<Estimate>();

/** Whether a source gave this as a symbol's latest estimate at the start, so that it is older than the subscription. */
export function predatesSubscription(estimate: Estimate): boolean {
  return openings.has(estimate);
}

/** The estimates among `deliveries`: validated, filtered, each once, with every gap told. */
export function follow(deliveries: Observable<Delivery>, options: FollowOptions): Observable<Estimate> {
  const symbols = options.symbols && new Set(options.symbols);

  function tell(gap: Gap): void {
    if (!options.onGap) throw new GapError(gap);
    options.onGap(gap);
  }

  function read(json: string): Estimate | undefined {
    try {
      return parseEstimate(json);
    } catch (error) {
      tell({
        reason: 'unreadable',
        message: `a record is not an estimate (${printable((error as Error).message)})`,
      });
      return undefined;
    }
  }

  function accept(delivery: Delivery, sequences: Sequences): Estimate | undefined {
    if (delivery === 'caught-up') {
      sequences.caughtUp = true;
      return undefined;
    }
    const estimate = read(delivery.json);
    if (!estimate || symbols?.has(estimate.symbol) === false) return undefined;
    if (options.from !== 'beginning' && sequences.isOpening(estimate.symbol)) openings.add(estimate);
    const gap = sequences.advance(estimate, delivery.json);
    if (gap === 'repeat') return undefined;
    if (gap) tell(gap);
    return estimate;
  }

  return defer(() => {
    const sequences = new Sequences();
    return deliveries.pipe(
      map((delivery) => accept(delivery, sequences)),
      filter((estimate) => estimate !== undefined),
    );
  });
}
