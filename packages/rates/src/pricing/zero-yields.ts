import { sumOf } from '@driftline/numerics';
import { toDecimal, type Unit } from '@driftline/schema';
import { ForwardEquation } from './forward-equation.ts';
import { rateGrid } from './rate-grid.ts';
import { checkPositive, riskNeutral, type ShortRate } from './short-rate.ts';

export interface YieldOptions {
  /** Today's short rate. */
  rate: number;
  /** The unit of `rate`, of the dynamics and of the result. Discounting needs it. */
  unit: Unit;
  /** In years, in any order. */
  maturities: readonly number[];
  /** The market price of risk λ, per root year. Default 0. */
  riskPrice?: number;
  /** Below this level the bond is discounted at it, as in Black's shadow-rate model. Default: none. */
  lowerBound?: number;
  /** Levels in the grid. Cost grows as its square. Default 720. */
  resolution?: number;
}

/**
 * Continuously compounded zero-coupon yields −ln P/τ, where P solves P_τ = (μ − λσ)P_r + ½σ²P_rr − rP. One sweep of
 * that equation's forward form prices every maturity. Null where the solver cannot settle a price, as when it overflows.
 */
export function zeroYields(
  dynamics: ShortRate,
  { rate, unit, maturities, riskPrice = 0, lowerBound = -Infinity, resolution = 720 }: YieldOptions,
): (number | null)[] {
  for (const maturity of maturities) checkPositive('a maturity', maturity);
  if (maturities.length === 0) return [];
  const decimal = toDecimal[unit];
  if (!decimal) throw new RangeError(`the unit must be percent, decimal or bp, not ${unit}`);
  checkPositive('the resolution', resolution);
  const priced = riskNeutral(dynamics, riskPrice);
  const years = Math.max(...maturities);
  // Discounting favours low paths: without reversion, it moves their centre this many standard deviations.
  const displacement = (dynamics.vol(rate) * decimal * years ** 1.5) / 2;
  const reach = 6 + Math.min(displacement, 6);
  // Steps lengthen with time, since the rate's pull towards its mean acts early.
  const stops = [...new Set([...maturities, years / 64, years / 16, years / 4])].sort((a, b) => a - b);

  const [coarse, fine] = [1, 2].map((refinement) => {
    const levels = rateGrid(priced, { rate, years, reach, size: (refinement * resolution) / 2 });
    // Today's rate is discounted exactly, outside the equation.
    const equation = new ForwardEquation(
      priced,
      levels,
      rate,
      (level) => (Math.max(level, lowerBound) - rate) * decimal,
    );
    return stops.map((stop, index) => {
      const span = stop - (stops[index - 1] ?? 0);
      equation.advance(
        span,
        refinement * Math.ceil(1 + ((resolution / 12) * span) / Math.sqrt(stop * years)),
      );
      const price = sumOf(equation.mass);
      return rate - Math.log(price) / stop / decimal;
    });
  });
  // The error is of second order in both steps, so Richardson's extrapolation removes most of it. That holds only
  // while the two solutions stay close: within 10 bp, plus a twentieth of the way from today's rate.
  const apart = fine.findIndex(
    (value, stop) => !(Math.abs(value - coarse[stop]) < 1e-3 / decimal + 0.05 * Math.abs(value - rate)),
  );
  return maturities.map((maturity) => {
    const stop = stops.indexOf(maturity);
    return apart >= 0 && stop >= apart ? null : fine[stop] + (fine[stop] - coarse[stop]) / 3;
  });
}
