import type { Tick } from '@driftline/schema';
import { type ObservationBatch, reject } from './observation.ts';

/** The latest of each side of a symbol's quote. */
export type Quote = NonNullable<Tick['quote']>;

/** A quoted tick at its mid, with a blank side unchanged from `latest`, which it updates. */
export function atMid(tick: Tick, latest: Quote, batch: ObservationBatch): Tick | undefined {
  const { symbol, time, covariates, origin, quote } = tick;
  const { bid, ask } = Object.assign(latest, quote);
  if (bid !== undefined && ask !== undefined)
    return { symbol, time, rate: (bid + ask) / 2, covariates, origin };
  reject(batch, tick, 'missing', `no rate, and no ${bid === undefined ? 'bid' : 'ask'} so far`);
  return undefined;
}
