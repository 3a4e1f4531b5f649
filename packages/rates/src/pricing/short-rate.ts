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
  const points = levels
    .flatMap((level, index) => (values[index] === null ? [] : [{ level, value: values[index] }]))
    .sort((a, b) => a.level - b.level);
  if (points.length === 0) return null;
  return (rate) => {
    let [low, high] = [0, points.length - 1];
    if (rate <= points[low].level) return points[low].value;
    if (rate >= points[high].level) return points[high].value;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (points[middle].level <= rate) low = middle;
      else high = middle;
    }
    const share = (rate - points[low].level) / (points[high].level - points[low].level);
    return points[low].value + share * (points[high].value - points[low].value);
  };
}
