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
  /** The most levels in a grid. Cost grows as its square. Default 720. */
  resolution?: number;
  /** Grids are refined until a yield moves by under 0.05 bp, plus this share of its distance from `rate`. Default 0. */
  tolerance?: number;
}

/** The first grid has this many times fewer levels than the finest, and each next one twice those of the last. */
const COARSEST = 16;
/**
 * Vol curves bend near today's rate, and prices are smooth far from it. On windows of US and German rates, stretches
 * from 15 to 60 all settle the yields in a third of the work of an even grid.
 */
const STRETCH = 30;
const BASIS_POINT = 1e-4;

/**
 * Continuously compounded zero-coupon yields −ln P/τ, where P solves P_τ = (μ − λσ)P_r + ½σ²P_rr − rP. One sweep of
 * that equation's forward form prices every maturity. Null where the solver cannot settle a price, as when it overflows.
 */
export function zeroYields(
  dynamics: ShortRate,
  {
    rate,
    unit,
    maturities,
    riskPrice = 0,
    lowerBound = -Infinity,
    resolution = 720,
    tolerance = 0,
  }: YieldOptions,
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
  const early = [years / 64, years / 16, years / 4].filter(
    (stop) => !maturities.some((maturity) => maturity > stop / 2 && maturity < 2 * stop),
  );
  const stops = [...new Set([...maturities, ...early])].sort((a, b) => a - b);

  const gridOf = rateGrid(priced, { rate, years, reach, stretch: STRETCH });
  // Today's rate is discounted exactly, outside the equation.
  const decay = (level: number): number => (Math.max(level, lowerBound) - rate) * decimal;
  const solve = (refinement: number): number[] => {
    const size = resolution / COARSEST;
    const equation = new ForwardEquation(priced, gridOf(refinement * size), rate, { decay });
    return stops.map((stop, index) => {
      const span = stop - (stops[index - 1] ?? 0);
      equation.advance(span, refinement * Math.ceil(((size / 9) * span) / Math.sqrt(stop * years)));
      return rate - Math.log(equation.total()) / stop / decimal;
    });
  };
  const isNear = (value: number, other: number, basisPoints: number, share: number): boolean =>
    Math.abs(value - other) < (basisPoints * BASIS_POINT) / decimal + share * Math.abs(value - rate);

  let coarse = solve(1);
  let best = coarse;
  for (let refinement = 2; ; refinement *= 2) {
    const [fine, earlier] = [solve(refinement), best];
    // The error is of second order in both steps, so Richardson's extrapolation removes most of it. That holds only
    // while the two solutions stay close: within 10 bp, plus a twentieth of the way from today's rate.
    best = fine.map((value, stop) => value + (value - coarse[stop]) / 3);
    const apart = fine.findIndex((value, stop) => !isNear(value, coarse[stop], 10, 0.05));
    const isSettled = apart < 0 && best.every((value, stop) => isNear(value, earlier[stop], 0.05, tolerance));
    if (isSettled || refinement === COARSEST)
      return maturities
        .map((maturity) => stops.indexOf(maturity))
        .map((stop) => (apart >= 0 && stop >= apart ? null : best[stop]));
    coarse = fine;
  }
}
