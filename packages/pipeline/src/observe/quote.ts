import { midAfter, type Tick } from '@driftline/schema';
import { type ObservationBatch, reject } from './observation.ts';

/** The latest of each side of a symbol's quote. */
export type Quote = NonNullable<Tick['quote']>;

/** A quoted tick at its mid, with a blank side unchanged from `latest`, which it updates. */
export function atMid(tick: Tick, latest: Quote, batch: ObservationBatch): Tick | undefined {
  const { symbol, time, covariates, origin, quote } = tick;
  const rate = midAfter(latest, quote?.bid, quote?.ask);
  if (!Number.isNaN(rate)) return { symbol, time, rate, covariates, origin };
  reject(batch, tick, 'missing', `no rate, and no ${latest.bid === undefined ? 'bid' : 'ask'} so far`);
  return undefined;
}
