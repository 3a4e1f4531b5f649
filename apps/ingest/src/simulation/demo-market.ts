import { DAY } from '@driftline/core';
import type { Truth } from '@driftline/dashboard';
import { models, type SimulationOptions } from '@driftline/rates';
import type { Tick } from '@driftline/schema';
import { DemoCurve, REVERSION, SHOCK } from './demo-curve.ts';
import { SimulatedSymbol, timesOf } from './feed.ts';

const [alpha, beta] = [4, REVERSION];

/** Three rates, in percent, with one drift and three shapes of vol. */
const shapes: Record<string, { description: string; path: SimulationOptions }> = {
  SMILE: {
    description: 'Reverts to 4%; vol is lowest there and rises on both sides',
    path: {
      model: {
        drift: (rate: number) => beta * (alpha - rate),
        vol: (rate: number) => 1.2 * Math.hypot(1, 2.5 * (rate - alpha)),
      },
    },
  },
  FLAT: {
    description: 'Reverts to 4%, with one vol at every level',
    path: { params: { alpha, beta, sigma: 1 } },
  },
  RISING: {
    description: 'Reverts to 4%; vol rises with the level',
    path: { model: models.ckls, params: { alpha, beta, sigma: 0.4, gamma: 1.5 } },
  },
};

/** In weekdays: enough to show reversion, and few enough that the demo starts soon. The first shock follows them. */
export const HISTORY_DAYS = 4 * 260;
const FIRST_SHOCK = HISTORY_DAYS + 50;
const BASKET = 'CURVE';

/** The demo's endless daily feed, and the truth behind it. */
export class DemoMarket {
  /** Of every symbol but the basket. */
  readonly truth: Record<string, Truth & { vol(rate: number): number }> = {};
  readonly labels = new Map<string, string>();
  readonly baskets: Record<string, string[]>;
  readonly #symbols: SimulatedSymbol[];
  readonly #curve: DemoCurve;
  readonly #times = timesOf({ from: Date.UTC(2010, 0, 4), step: { milliseconds: DAY } });

  constructor(seed: number) {
    const rate = Array.from({ length: 201 }, (_, index) => index / 20);
    this.#symbols = Object.entries(shapes).map(([name, { description, path }], index) => {
      const symbol = new SimulatedSymbol(name, {
        ...path,
        start: alpha,
        stepsPerYear: 252,
        seed: 4 * seed + index,
      });
      const { truth } = symbol;
      const curve = {
        rate,
        drift: rate.map((level) => truth.drift(level)),
        vol: rate.map((level) => truth.vol(level)),
      };
      this.truth[name] = { alpha, beta, vol: (level) => truth.vol(level), curve };
      this.labels.set(name, description);
      return symbol;
    });

    this.#curve = new DemoCurve(4 * seed + 3, FIRST_SHOCK);
    for (const { symbol, years, mean } of this.#curve.tenors) {
      this.truth[symbol] = { alpha: mean, beta, vol: () => this.#curve.vol(years) };
      this.labels.set(
        symbol,
        `A ${years}-year yield that reverts to ${mean}%; vol is shocked ${SHOCK.factor}-fold about once a minute`,
      );
    }
    this.baskets = { [BASKET]: this.#curve.tenors.map(({ symbol }) => symbol) };
    this.labels.set(BASKET, 'A basket of the four yields, with their correlations and factors');
  }

  /** The ticks of the next few weekdays. */
  advance(days: number): Tick[] {
    const times = Array.from({ length: days }, () => this.#times.next().value);
    return times.flatMap((time) => [
      ...this.#symbols.flatMap((symbol) => symbol.tick(time) ?? []),
      ...this.#curve.ticks(time),
    ]);
  }
}
