import { DAY } from '@driftline/core';
import { models, type SimulationOptions } from '@driftline/rates';
import type { Tick } from '@driftline/schema';
import { SimulatedSymbol, timesOf } from './feed.ts';

const [alpha, beta] = [4, 1.5];

/** Three rates, in percent, with one drift and three shapes of vol. */
const shapes: Record<string, { description: string; path: SimulationOptions }> = {
  SMILE: {
    description: 'vol is lowest at 4% and rises on both sides',
    path: {
      model: {
        drift: (rate: number) => beta * (alpha - rate),
        vol: (rate: number) => 0.7 * Math.hypot(1, 1.4 * (rate - alpha)),
      },
    },
  },
  FLAT: { description: 'Vasicek: one vol at every level', path: { params: { alpha, beta, sigma: 1 } } },
  RISING: {
    description: 'CKLS with γ = 1.5: vol rises with the level',
    path: { model: models.ckls, params: { alpha, beta, sigma: 0.125, gamma: 1.5 } },
  },
};

export interface Truth {
  description: string;
  alpha: number;
  beta: number;
  vol(rate: number): number;
  curve: { rate: number[]; drift: number[]; vol: number[] };
}

/** The demo's endless daily feed, and the truth behind it. */
export class DemoMarket {
  readonly truth: Record<string, Truth> = {};
  readonly #symbols: SimulatedSymbol[];
  readonly #times = timesOf({ from: Date.UTC(2010, 0, 4), step: { milliseconds: DAY } });

  constructor(seed: number) {
    const rate = Array.from({ length: 201 }, (_, index) => index / 20);
    this.#symbols = Object.entries(shapes).map(([name, { description, path }], index) => {
      const symbol = new SimulatedSymbol(name, {
        ...path,
        start: alpha,
        stepsPerYear: 252,
        seed: 3 * seed + index,
      });
      const { truth } = symbol;
      const curve = {
        rate,
        drift: rate.map((level) => truth.drift(level)),
        vol: rate.map((level) => truth.vol(level)),
      };
      this.truth[name] = { description, alpha, beta, vol: (level) => truth.vol(level), curve };
      return symbol;
    });
  }

  /** The ticks of the next few weekdays. */
  advance(days: number): Tick[] {
    const times = Array.from({ length: days }, () => this.#times.next().value);
    return times.flatMap((time) => this.#symbols.flatMap((symbol) => symbol.tick(time) ?? []));
  }
}
