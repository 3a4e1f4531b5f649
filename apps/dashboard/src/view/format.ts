import type { Figure, Unit } from '@driftline/schema';

/** How one kind of quantity is shown. */
export interface Measure {
  /** From the estimate's unit to the one shown. */
  factor: number;
  unit: string;
}

export type Measures = Record<'rate' | 'drift' | 'vol', Measure>;

const BASIS_POINTS: Record<Unit, number> = { percent: 100, decimal: 10_000, bp: 1 };

/** Levels in percent and moves in basis points, as a desk quotes them. An unknown unit is left as it is. */
export function measuresOf(unit: Unit | null): Measures {
  const [factor, name] = unit ? [BASIS_POINTS[unit], 'bp'] : [1, 'units'];
  return {
    rate: unit && unit !== 'bp' ? { factor: factor / 100, unit: '%' } : { factor, unit: name },
    drift: { factor, unit: `${name}/yr` },
    vol: { factor, unit: `${name}/√yr` },
  };
}

export function scaled(values: (number | null | undefined)[], { factor }: Measure): (number | null)[] {
  return values.map((value) => (value == null ? null : value * factor));
}

/** With the decimals that give `digits` figures to a number of `size`. */
export function formatNumber(value: number, digits = 3, size = Math.abs(value)): string {
  if (size !== 0 && (size < 1e-5 || size >= 1e7)) return value.toExponential(digits - 1).replaceAll('-', '−');
  const decimals = size === 0 ? 0 : Math.max(0, digits - 1 - Math.floor(Math.log10(size)));
  return value.toFixed(decimals).replace('-', '−');
}

/** A level, to a tenth of a basis point if it is in percent. */
export function formatRate(rate: number, { factor, unit }: Measure): string {
  return unit === '%' ? (rate * factor).toFixed(3).replace('-', '−') : formatNumber(rate * factor, 4);
}

export function formatInterval({ low, high }: Pick<Figure, 'low' | 'high'>, factor = 1): string {
  if (low === null && high === null) return 'unbounded';
  const [larger, smaller] = [low, high].map((end) => Math.abs((end ?? 0) * factor)).sort((a, b) => b - a);
  // Both ends get the same decimals, unless that would hide the smaller.
  const shown = (end: number): string =>
    formatNumber(end * factor, 3, smaller > larger / 10 ? larger : undefined);
  return `${low === null ? '−∞' : shown(low)} to ${high === null ? '∞' : shown(high)}`;
}

export const formatShare = (share: number): string => `${(100 * share).toFixed(1)}%`;
export const formatP = (p: number): string => (p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`);

/** In UTC; a time at midnight is a date. */
export function formatMoment(time: number | string): string {
  const [date, clock] = new Date(time).toISOString().slice(0, -5).split('T');
  return clock === '00:00:00' ? date : `${date} ${clock.replace(/:00$/, '')} UTC`;
}

const SPANS = [
  ['yr', 31_557_600],
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

export function formatAge(seconds: number): string {
  const [name, size] = SPANS.find(([, each]) => seconds >= 2 * each) ?? ['s', 1];
  return `${Math.floor(seconds / size)} ${name}`;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
