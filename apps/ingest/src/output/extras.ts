import type { Estimate } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { count, digits, interval, NONE, percent, showIn } from './numbers.ts';

/** A label, and the lines beside it. A part with no lines is left out. */
export type Part = [label: string, ...lines: string[]];

/** Rows of right-aligned cells. */
function grid(rows: string[][]): string[] {
  return rows.map(([label, ...cells]) => label.padEnd(10) + cells.map((cell) => cell.padStart(9)).join(''));
}

/** At most seven of a list, evenly spread, so that a row fits a terminal. */
function thinned<Item>(items: Item[]): Item[] {
  const size = Math.min(items.length, 7);
  return Array.from(
    { length: size },
    (_, index) => items[Math.round((index * (items.length - 1)) / (size - 1 || 1))],
  );
}

/** The sections that are there on request. */
export function extras(estimate: Estimate): Part[] {
  const { unit, pinnedDrift, floor, durations, covariates, yields, impliedSmile } = estimate;
  const { level, move, moveUnit } = showIn(unit);
  const parts: Part[] = [];
  if (pinnedDrift) {
    const { method, alpha, beta, blend } = pinnedDrift;
    parts.push([
      method,
      `β ${interval(beta)}, α ${interval(alpha, level)}${blend === undefined ? '' : `, blend ${digits(blend, 2)}`}`,
    ]);
  }
  if (floor) {
    const { alpha, beta, vol, censoredShare } = floor;
    parts.push([
      'floor',
      `β ${interval(beta)}, α ${interval(alpha, level)}`,
      `vol ${interval(vol, move, moveUnit)}; ${percent(censoredShare)} of steps ended at the floor`,
    ]);
  }
  if (durations) {
    const { threshold, median, spells, age, medianRemaining } = durations;
    const steps = (value?: number | null): string => (value == null ? NONE : count(value));
    parts.push([
      'durations',
      `a move of ${move(threshold)}${moveUnit} takes a median of ${interval(median, steps, ' steps')}, over ${count(spells)} spells`,
      `this spell is ${count(age)} steps old, with ${interval(medianRemaining, steps)} to go`,
    ]);
  }
  if (covariates) {
    parts.push([
      'covariates',
      `${covariates.outcome} by ${covariates.method}, with ${percent(covariates.missingShare)} missing`,
      ...covariates.effects.map(({ name, slope }) => `${printable(name)}: ${interval(slope)}`),
    ]);
  }
  if (yields) {
    const row = (label: string, values: (number | null)[]): string[] => [
      label,
      ...thinned(values).map(level),
    ];
    const years = ['years', ...thinned(yields.maturity).map((years) => digits(years, 2))];
    parts.push([
      'yields',
      ...grid([
        years,
        row('yield', yields.yield),
        row('low', yields.yieldLow),
        row('high', yields.yieldHigh),
      ]),
    ]);
    const rows = yields.quantiles.map(({ horizon, rate }) => row(`in ${digits(horizon, 2)}y`, rate));
    if (rows.length)
      parts.push([
        'quantiles',
        ...grid([['', ...thinned(yields.quantiles[0].probability).map(percent)], ...rows]),
      ]);
  }
  if (impliedSmile) {
    const rows = impliedSmile.expiries.flatMap(({ expiry, strike, vol }) => [
      [`${digits(expiry, 2)}y at`, ...thinned(strike).map(level)],
      [`  vol${moveUnit}`, ...thinned(vol).map(move)],
    ]);
    parts.push(['implied', ...grid(rows)]);
  }
  return parts;
}
