import { expect, it } from 'vitest';
import { estimateRates } from './estimate-rates.ts';
import { simulate } from './simulation/simulate.ts';

const rates = simulate({ length: 3000, params: { sigma: 1 } });

it('gives the vol at the latest level under a half-life of 16 days', () => {
  const { vol } = estimateRates(rates, { halfLife: '16d' }).current;
  expect(vol.low).toBeLessThan(1);
  expect(vol.high ?? Infinity).toBeGreaterThan(1);
});

it('names the half-life in every note that asks for more moves', () => {
  const { notes } = estimateRates(rates, { halfLife: '3d', floor: 0, with: 'yields', unit: 'percent' });
  const short = notes.filter(({ message }) => /at least \d+/.test(message));
  expect(short.map(({ field }) => field)).toEqual(
    expect.arrayContaining(['drift', 'curve', 'smile', 'floor']),
  );
  // Weights that halve every 2.07 steps: (Σw)²/Σw² is 6.03.
  for (const { message } of short)
    expect(message).toContain('half-life of 3d, the 3000 observations count as about 6.');
});

it('does not blame a half-life that is long beside the data', () => {
  const { notes } = estimateRates(rates.slice(0, 8), { halfLife: '1y' });
  expect(notes.length).toBeGreaterThan(0);
  expect(notes.filter(({ message }) => message.includes('half-life of'))).toEqual([]);
});
