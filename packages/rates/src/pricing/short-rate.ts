import { countBelow } from '@driftline/numerics';

/**
 * dr = drift(r) dt + vol(r) dB, in any one unit of rate, with time in years. Levels at which `vol` is NaN or
 * negative are out of reach, so `0.1 * Math.sqrt(r)` needs no bound of its own.
 */
export interface ShortRate {
  drift: (rate: number) => number;
  vol: (rate: number) => number;
}

/** The dynamics that prices follow: drift μ − λσ. A negative λ, the market price of risk, raises yields. */
export function riskNeutral({ drift, vol }: ShortRate, riskPrice: number): ShortRate {
  if (!Number.isFinite(riskPrice)) throw new RangeError(`the price of risk is ${riskPrice}`);
  if (riskPrice === 0) return { drift, vol };
  return { drift: (rate) => drift(rate) - riskPrice * vol(rate), vol };
}

/** Refuses a span or a resolution that cannot be priced, naming it. */
export function checkPositive(name: string, value: number): void {
  if (!(value > 0 && value < Infinity)) throw new RangeError(`${name} must be positive, not ${value}`);
}

/** Straight lines through the points that are not null, flat beyond them. Null if there is none. O(log points). */
export function interpolate(
  levels: readonly number[],
  values: readonly (number | null)[],
): ((rate: number) => number) | null {
  const known = [...levels.keys()].filter((at) => values[at] !== null).sort((a, b) => levels[a] - levels[b]);
  if (known.length === 0) return null;
  const [xs, ys] = [levels, values].map((column) => new Float64Array(known.map((at) => column[at] ?? NaN)));
  return (rate) => {
    const high = countBelow(xs, rate);
    if (high === 0 || high === xs.length) return ys[Math.max(high - 1, 0)];
    return ys[high - 1] + ((rate - xs[high - 1]) / (xs[high] - xs[high - 1])) * (ys[high] - ys[high - 1]);
  };
}
