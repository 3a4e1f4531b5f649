import type { Figure, Unit } from '@driftline/schema';

export const NONE = '–';

/** A number to a few significant digits, without an exponent unless it is extreme. */
export function digits(value: number | null | undefined, significant = 3): string {
  if (value == null) return NONE;
  const size = Math.abs(value);
  if (size === 0) return '0';
  if (size < 1e-5 || size >= 1e7) return value.toExponential(significant - 1);
  return value.toFixed(
    Math.max(0, significant - 1 - Math.floor(Math.log10(Number(size.toPrecision(significant))))),
  );
}

const SPANS: [name: string, years: number][] = [
  ['years', 1],
  ['days', 1 / 365],
  ['hours', 1 / 8760],
  ['minutes', 1 / 525_600],
];

/** A figure in years, in the largest unit of which it holds about one. */
export function timeSpan(figure: Figure | null): string {
  const [name, years] = SPANS.find(([, years]) => (figure?.value ?? 1) >= years / 2) ?? SPANS[3];
  return interval(figure, (value) => digits(value == null ? null : value / years), ` ${name}`);
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function pValue(value: number): string {
  return value < 0.001 ? 'p < 0.001' : `p = ${value.toFixed(3)}`;
}

/** How one kind of quantity is shown. */
export type Show = (value: number | null | undefined) => string;

const BASIS_POINTS: Record<Unit, number> = { percent: 100, decimal: 10_000, bp: 1 };

/** Levels are shown as quoted; vols and drifts in basis points, if the unit is known. */
export function showIn(unit: Unit | null): { level: Show; move: Show; moveUnit: string } {
  return {
    level: (value) => digits(value, 4),
    move: (value) => digits(value == null ? null : value * (unit ? BASIS_POINTS[unit] : 1)),
    moveUnit: unit ? ' bp' : '',
  };
}

/** `1.23 [1.10, 1.38]`. */
export function interval(figure: Figure | null | undefined, show: Show = digits, suffix = ''): string {
  if (!figure) return NONE;
  const { value, low, high } = figure;
  return `${show(value)}${suffix} [${low === null ? '−∞' : show(low)}, ${high === null ? '∞' : show(high)}]`;
}

/** A date alone for fixings; the time too where there is one. */
export function shortTime(iso: string): string {
  return iso.endsWith('T00:00:00.000Z') ? iso.slice(0, 10) : `${iso.slice(0, 10)} ${iso.slice(11, 19)}`;
}

export function count(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}
