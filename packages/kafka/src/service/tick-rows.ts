import type { Tick } from '@driftline/schema';

/** What only some ticks have. */
type Details = Omit<Tick, 'symbol' | 'time' | 'rate' | 'origin'>;

/** A tick as JSON in the group's own topics. `Place` is a few numbers that say where it came from. */
export type TickRow<Place> = [symbol: string, time: number, rate: number, place: Place, details?: Details];

export function rowOf<Place>(
  { symbol, time, rate, quote, covariates, forBasket }: Tick,
  place: Place,
): TickRow<Place> {
  // A field that is added to ticks, and not here, fails to compile.
  const details =
    (quote ?? covariates ?? forBasket) &&
    ({ quote, covariates, forBasket } satisfies Record<keyof Details, unknown>);
  return details ? [symbol, time, rate, place, details] : [symbol, time, rate, place];
}

export function tickOf([symbol, time, rate, , details]: TickRow<unknown>, origin: Tick['origin']): Tick {
  return { symbol, time, rate, covariates: undefined, origin, ...details };
}
