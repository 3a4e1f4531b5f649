import type { Tick } from '@driftline/schema';

/** The options and ticks behind the stored fixtures. They must never change. */
export const options = {
  every: '1y',
  symbols: { SLIDING: { window: 40 }, WHOLE: { window: 'all' }, MINUTES: { halfLife: '1d' } },
};

/** How many of `ticks` a fixture has seen. */
export const STORED = 3 * 1100;

let [luck, level] = [1, 0];
export const ticks: Tick[] = Array.from({ length: 1200 }, (_, index) => {
  luck = (luck * 48_271) % 2_147_483_647;
  level = Math.round(0.9 * level) + (luck % 7) - 3;
  const rate = (500 + level) / 100;
  return Object.keys(options.symbols).map((symbol) => ({
    symbol,
    time: 1e12 + index * (symbol === 'MINUTES' ? 6e4 : 864e5),
    rate,
  }));
}).flat();
