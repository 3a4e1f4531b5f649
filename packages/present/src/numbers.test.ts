import { expect, it } from 'vitest';
import {
  formatAmount,
  formatFigure,
  formatInterval,
  formatMoment,
  formatNumber,
  formatTenor,
  interpolate,
  measuresOf,
  spanMeasure,
  terminalMeasures,
} from './index.ts';

it('gives three digits, also where rounding carries, and an exponent only at the extremes', () => {
  const values = [null, 0, 0.012345, -9.996, 12345.6, 2e-6, 3e7];
  expect(values.map((value) => formatNumber(value))).toEqual([
    '–',
    '0',
    '0.0123',
    '-10.0',
    '12,346',
    '2.00e-6',
    '3.00e+7',
  ]);
});

it.each([
  ['decimal', 0.0525, '5.250%', '525 bp/√yr', '0.05250'],
  ['percent', 5.25, '5.250%', '525 bp/√yr', '5.250'],
  ['bp', 525, '525.0 bp', '525 bp/√yr', '525.0'],
  [null, 5.25, '5.250 units', '5.25 units/√yr', '5.250'],
])('shows a rate and a vol in %s', (unit, value, ...shown) => {
  const { rate, vol } = measuresOf({ unit });
  expect([rate, vol, terminalMeasures({ unit }).rate].map((measure) => formatAmount(value, measure))).toEqual(
    shown,
  );
});

it('shows an interval’s ends, unbounded or zero', () => {
  expect(formatInterval({ low: 8.123, high: 12.34 })).toBe('8.1 to 12.3');
  expect(formatInterval({ low: 0.01234, high: 12.34 })).toBe('0.0123 to 12.3');
  expect(formatInterval({ low: null, high: null })).toBe('unbounded');
  expect(formatFigure({ value: 0.1, low: 0, high: null }, spanMeasure(0.1))).toBe('36.5 days [0, ∞]');
});

it('names a tenor in days, weeks, months or years', () => {
  const tenors = [1 / 365, 1 / 52, 28 / 365, 1 / 12, 0.5, 1, 30];
  expect(tenors.map(formatTenor).join(' ')).toBe('1d 1w 4w 1m 6m 1y 30y');
});

it('shows a time of day only where there is one', () => {
  expect([0, 61_000].map((time) => formatMoment(time, ' UTC'))).toEqual([
    '1970-01-01',
    '1970-01-01 00:01:01 UTC',
  ]);
});

it('interpolates inside a curve, and never across a hole or beyond an end', () => {
  const at = (x) => interpolate([1, 2, 4, 5], [10, 20, 40, null], x);
  expect([0, 1, 3, 4, 4.5, 6].map(at)).toEqual([null, 10, 30, 40, null, null]);
});
