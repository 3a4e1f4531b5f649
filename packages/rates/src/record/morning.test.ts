import { measuresOf } from '@driftline/present';
import { expect, it } from 'vitest';
import { estimateRates } from '../index.ts';
import { morningColumns, morningRow, morningRowSchema } from './index.ts';

const timeOf = (day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString();
const rates = Array.from({ length: 200 }, (_, day) => Number((4 + 0.05 * Math.sin(day * day)).toFixed(2)));

function estimateOf(rates, stepsPerYear = 252) {
  const figures = estimateRates(rates, { stepsPerYear });
  return {
    ...figures,
    symbol: 'A',
    time: timeOf(200),
    unit: 'percent',
    window: { stepsPerYear },
    alerts: [],
  };
}
const cellsOf = (row) => morningColumns.map(({ text }) => text(row, measuresOf(row)));

it('gives the last move and the next day’s range, each with its unit', () => {
  const estimate = estimateOf([...rates, 4, 4.03]);
  const row = morningRowSchema.parse(morningRow(estimate));
  const { moves } = estimate.forecast.horizons[0];
  expect(row.range).toEqual({ horizon: '1 day', low: moves[0], high: moves.at(-1) });
  expect(cellsOf(row).join('|')).toMatch(
    /^4\.030%\|\+3\.00 bp\|\S+ bp\/√yr\|\S+ bp\/√yr\|-\S+ to \+\S+ bp\|/,
  );
  expect(cellsOf(morningRow(estimateOf(rates, 12)))[4]).toMatch(/ bp in 1 month$/);
});

it('calls a policy rate still, and gives it no range', () => {
  const row = morningRow(estimateOf(rates.map((_, day) => 1 + 0.25 * Math.floor(day / 50))));
  expect(row).toMatchObject({ move: 0, range: null, regime: 'rarely moves' });
});

it('keeps an alert for ten steps, and once', () => {
  const [old, recent, fresh] = [180, 190, 200].map((day) => ({
    kind: 'vol-up',
    time: timeOf(day),
    message: '',
  }));
  const row = morningRow({ ...estimateOf(rates), alerts: [fresh] }, { alerts: [old, recent, fresh] });
  expect([row.alerts, cellsOf(row).at(-1)]).toEqual([[recent, fresh], 'vol up']);
});
