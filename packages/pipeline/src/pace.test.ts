import { DAY, HOUR, MINUTE, seededRandom } from '@driftline/core';
import { expect, it } from 'vitest';
import { drive } from './drive.ts';
import { estimate } from './operators.ts';
import { runToEnd } from './test-run.ts';

const TICKS = 3000;

it.each([
  ['monthly, then daily', (index) => (index < 36 ? 30 * DAY : DAY)],
  ['daily, then weekly', (index) => (index < 100 ? DAY : 7 * DAY)],
  ['daily, then monthly', (index) => (index < 1000 ? DAY : 30 * DAY)],
  ['daily, then yearly', (index) => (index < 2000 ? DAY : 366 * DAY)],
  ['at uneven dates, up to years apart', (_, uniform) => DAY * Math.ceil(7 * 100 ** uniform())],
  ['on four hours in five', (index, uniform) => (index < 25 || uniform() < 0.75 ? HOUR : 2 * HOUR)],
  ['hourly, then daily', (index) => (index < 2000 ? HOUR : DAY)],
  ['on six days a week', (index) => (index % 6 ? DAY : 2 * DAY)],
  ['on half of all days', (_, uniform) => DAY * Math.ceil(-Math.log2(uniform()))],
  ['in a burst, then hourly', (index) => (index < 25 ? 5000 : HOUR)],
  [
    'in a burst, then at random',
    (index, uniform) => (index < 25 ? 5000 : -20 * MINUTE * Math.log(uniform())),
  ],
])('annualises a rate that is quoted %s', async (_, waitBefore) => {
  const { normal, uniform } = seededRandom(1);
  let [time, rate, variation] = [Date.UTC(1990, 0), 5, 0];
  const ticks = Array.from({ length: TICKS }, (_, index) => {
    const wait = Math.ceil(waitBefore(index, uniform));
    const move = Math.sqrt(wait / (365.25 * DAY)) * normal();
    variation += move * move;
    return { symbol: 'X', time: (time += wait), rate: (rate += move) };
  });
  const realised = Math.sqrt((variation * 365.25 * DAY) / (time - Date.UTC(1990, 0)));
  const estimates = [];
  await drive([{ ticks, rejects: [] }], estimate(), (batch) => void estimates.push(...batch.estimates));
  expect(Math.abs(estimates[0].vol.value / realised - 1)).toBeLessThan(0.05);
});

it('annualises the forecast at the latest frequency', () => {
  const { normal } = seededRandom(1);
  let [time, rate] = [Date.UTC(1990, 0), 50];
  const ticks = Array.from({ length: 1200 }, (_, index) => {
    const days = index < 1000 ? 1 : 30;
    return { symbol: 'X', time: (time += days * DAY), rate: (rate += Math.sqrt(days / 365) * normal()) };
  });
  const { low, high } = runToEnd(ticks, { only: 'forecast' }).estimates[0].forecast.vol;
  expect([low < 1, high > 1, high < 2]).toEqual([true, true, true]);
});

it('counts the holds of a policy rate that starts with a change at each meeting', () => {
  const waits = [...Array(22).fill(42), 1000, ...Array(10).fill(42)];
  let time = Date.UTC(2004, 5);
  const ticks = [0, ...waits].map((days, index) => ({
    symbol: 'X',
    time: (time += days * DAY),
    rate: 2 + (index % 2) / 4,
  }));
  const years = waits.reduce((sum, days) => sum + days) / 365.25;
  const { vol } = runToEnd(ticks, { only: 'vol', window: 'all' }).estimates[0];
  expect(vol.value / Math.sqrt(waits.length / 16 / years)).toBeCloseTo(1, 1);
});
