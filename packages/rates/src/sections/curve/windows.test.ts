import { DAY, MINUTE, seededRandom } from '@driftline/core';
import { expectFigures } from '@driftline/core/contract-suite';
import { expect, it } from 'vitest';
import { simulate } from '../../simulation/simulate.ts';
import { windowFigures } from '../../test-window.ts';

/** The figures of a window that has seen `rates` from position `from` on. */
function figuresOf(rates, step, spec, from = 0) {
  const stepsPerYear = (365 * DAY) / step;
  return windowFigures(rates, { only: 'vol,current,curve,smile' }, { spec, step, stepsPerYear, from });
}

const numbersOf = ({ curve, current, smile }) => [
  ...Object.values(curve).flat(),
  current.vol?.value ?? null,
  smile.pValue,
];
const { uniform } = seededRandom(1);
const daily = simulate({ model: 'cir', length: 9000, stepsPerYear: 365 });

it.each([
  ['daily rates', daily, DAY],
  [
    'quotes after a wild level has left',
    daily.map((rate) => Math.round(100 * rate) / 100).with(3500, 5e7),
    DAY,
  ],
  [
    'noisy minutes',
    simulate({ length: 9000, stepsPerYear: 525_600 }).map((rate) => rate + 0.005 * uniform()),
    MINUTE,
  ],
])('gives a sliding window the curves of a fresh run: %s', (_, rates, step) => {
  const sliding = figuresOf(rates, step, { count: 5000 });
  expectFigures(numbersOf(sliding), numbersOf(figuresOf(rates, step, 'all', 4000)), 1e-9);
});

it('follows a change of vol under exponential forgetting', () => {
  const calm = simulate({ params: { sigma: 0.5, beta: 5 }, length: 6000, stepsPerYear: 365 });
  const stormy = simulate({
    params: { sigma: 1.5, beta: 5 },
    start: calm.at(-1),
    length: 3000,
    stepsPerYear: 365,
    seed: 2,
  });
  const { curve, smile } = figuresOf([...calm, ...stormy], DAY, { halfLife: 365 * DAY });
  expect(Math.abs(curve.vol[20] / 1.5 - 1)).toBeLessThan(0.1);
  expect(smile).not.toBeNull();
});
