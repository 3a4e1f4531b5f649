import type { Figure } from '@driftline/schema';
import { type Measure, PLAIN } from './measures.ts';

/** Stands for a value that is null. */
export const NONE = '–';

/** `1,440`. */
export const formatCount = (value: number): string => Math.round(value).toLocaleString('en');

/** What rounds to zero has no sign. */
const fixed = (value: number, decimals?: number): string =>
  value.toFixed(decimals).replace(/^-(?=[0.]+$)/, '');

/** A number without its unit, and without an exponent unless it is extreme. It gets the decimals that suit `like`. */
export function formatNumber(value: number | null | undefined, measure = PLAIN, like = value): string {
  if (value == null) return NONE;
  const { factor, digits = 3, decimals } = measure;
  const [shown, size] = [value * factor, Math.abs(Number(((like ?? 0) * factor).toPrecision(digits)))];
  if (size === 0 || decimals !== undefined) return fixed(shown, decimals);
  if (size < 1e-5 || size >= 1e7) return shown.toExponential(digits - 1);
  const places = Math.max(0, digits - 1 - Math.floor(Math.log10(size)));
  return size >= 1e4 && places === 0 ? formatCount(shown) : fixed(shown, places);
}

/** `text` and its unit: `58.6 bp`, or `13.5%`. */
export const withUnitAfter = (text: string, { unit }: Measure): string =>
  unit === '' || unit === '%' ? text + unit : `${text} ${unit}`;

/** A number with its unit. */
export function formatAmount(value: number | null | undefined, measure = PLAIN): string {
  return value == null ? NONE : withUnitAfter(formatNumber(value, measure), measure);
}

/** `+3.00 bp`, or `-3.00 bp`. */
export function formatChange(value: number | null | undefined, measure = PLAIN): string {
  return (value && value > 0 ? '+' : '') + formatAmount(value, measure);
}

/** `1.10 to 1.38`. Both ends get the same decimals, unless that would hide the smaller. */
export function formatInterval({ low, high }: Pick<Figure, 'low' | 'high'>, measure = PLAIN): string {
  if (low === null && high === null) return 'unbounded';
  const [smaller, larger] = [low, high].map((end) => Math.abs(end ?? 0)).sort((a, b) => a - b);
  const shown = (end: number): string => formatNumber(end, measure, smaller > larger / 10 ? larger : end);
  return `${low === null ? '−∞' : shown(low)} to ${high === null ? '∞' : shown(high)}`;
}

/** `1.23 bp [1.10, 1.38]`. */
export function formatFigure(figure: Figure | null, measure = PLAIN): string {
  if (!figure) return NONE;
  const [low, high] = [figure.low, figure.high].map((end) => end !== null && formatNumber(end, measure));
  return `${formatAmount(figure.value, measure)} [${low || '−∞'}, ${high || '∞'}]`;
}

/** `p = 0.042`. */
export const formatP = (p: number): string => (p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`);
