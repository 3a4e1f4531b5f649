import { DAY } from '@driftline/core';
import { expect, it } from 'vitest';
import { estimateRates } from '../estimate-rates.ts';
import { simulate } from '../simulation/simulate.ts';
import { UnitCheck } from './unit-check.ts';

/** The verdict on spells of so many days at a rate. */
function verdict(unit, ...spells) {
  const check = new UnitCheck(unit);
  const rates = spells.flatMap(([days, rate]) => Array(days).fill(rate));
  rates.forEach((rate, day) => check.update({ time: day * DAY, rate }));
  return check.read();
}

it('names the likely unit', () => {
  expect(verdict('decimal', [5, 4.3])).toMatch(/430%.*--unit percent/);
  expect(verdict('decimal', [5, 430])).toMatch(/--unit bp/);
  expect(verdict('percent', [5, -430])).toMatch(/--unit bp/);
  expect(verdict('bp', [5, 1e6])).toMatch(/not look like rates/);
});

it('sees percent in a history that is mostly at a floor', () => {
  expect(verdict('decimal', [2000, 0.1], [100, 2.4], [500, 0.1])).toMatch(/--unit percent/);
});

it('accepts high rates and spikes', () => {
  expect(verdict('decimal', [400, 1.33])).toBeNull();
  expect(verdict('decimal', [100, 0.05], [14, 40], [1, 0.05])).toBeNull();
  expect(verdict('percent', [400, 200])).toBeNull();
});

it('leaves nothing priced', () => {
  const estimate = estimateRates(simulate({ length: 300 }), {
    unit: 'decimal',
    with: 'yields,implied-smile',
  });
  expect(estimate).toMatchObject({ yields: null, impliedSmile: null });
  expect(estimate.notes.map(({ code }) => code)).toContain('wrong-unit');
});
