import { seededRandom } from '@driftline/core';
import { expect, it } from 'vitest';
import { estimateRates } from '../../estimate-rates.ts';
import { simulate } from '../../simulation/simulate.ts';
import { towardsQuiet } from './quiet.ts';

const { normal } = seededRandom(1);
const storm = simulate({ params: { beta: 2, sigma: 1 }, length: 1000 });
const quietAt = (level, days) => Array.from({ length: days }, () => level + 0.001 * normal());
/** Independent noise of 0.001 about a level. */
const QUIET_VOL = 0.001 * Math.sqrt(2 * 252);
const estimate = (rates, options = {}) => estimateRates(rates, { only: 'current,curve', ...options });

it.each([
  ['a floor', [3, 1.5, 0.6], 0.1],
  ['a peak', [6, 7, 7.5], 8],
  ['a level that it crossed often', [], 5],
])('gives the vol of 60 quiet days at %s, and a band that allows for their end', (_, steps, level) => {
  const { vol } = estimate([...storm, ...steps, ...quietAt(level, 43)]).current;
  expect(Math.abs(Math.log(vol.value / QUIET_VOL))).toBeLessThan(Math.log(1.5));
  expect(vol.low).toBeLessThan(QUIET_VOL);
  expect(vol.high ?? Infinity).toBeGreaterThan(3 * QUIET_VOL);
});

it('keeps the curve quiet at a floor that the rate has since crept up from', () => {
  const creep = Array.from({ length: 500 }, (_, day) => 0.1 + day / 1000 + 0.001 * normal());
  const rates = [...storm, 3, 1.5, 0.9, ...quietAt(0.1, 200), ...creep, ...storm];
  const [atFloor, above] = estimate(rates, { grid: [0.1, 5] }).curve.vol;
  expect(Math.abs(Math.log(atFloor / QUIET_VOL))).toBeLessThan(Math.log(1.5));
  expect(above).toBeCloseTo(1, 0);
});

it('counts the smallest change once where a rate has not changed for 60 days', () => {
  const quoted = storm.map((rate) => Math.round(100 * rate) / 100);
  const { current, notes } = estimate([...quoted, ...Array(50).fill(5)]);
  expect(current.vol.value).toBeCloseTo(0.01 * Math.sqrt(252 / 41), 9);
  expect(notes.map(({ code }) => code)).toContain('quiet-spell');
});

it('leaves a pinned bandwidth alone', () => {
  const { current } = estimate([...storm, ...quietAt(5, 43)], { bandwidth: 0.3 });
  expect(current.vol.value).toBeGreaterThan(0.8);
});

it("claims no quiet spell for a textbook estimator's vol", () => {
  const { current, notes } = estimate([...storm, ...quietAt(5, 43)], { stantonOrder: 2 });
  expect(current.vol.value).toBeGreaterThan(0.5);
  expect(notes.map(({ code }) => code)).not.toContain('quiet-spell');
});

it('lowers a vol without a jump, to under 1.65 times the quiet one', () => {
  const values = Array.from(
    { length: 500 },
    (_, at) =>
      towardsQuiet({ value: 1 + at / 100, low: 0.5, high: 9 }, { count: 40, meanSquare: 1 }, 1).value,
  );
  expect(Math.max(...values)).toBeLessThan(1.65);
  expect(Math.max(...values.slice(1).map((value, at) => Math.abs(value - values[at])))).toBeLessThan(0.011);
});
