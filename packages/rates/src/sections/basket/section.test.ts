import { DAY, seededRandom } from '@driftline/core';
import { dot } from '@driftline/numerics';
import { parseOptions } from '@driftline/schema';
import { expect, it } from 'vitest';
import { planOf } from '../../plan.ts';
import { RateWindow } from '../../rate-window.ts';
import { readFigures } from '../../read-figures.ts';
import { rateOptions } from '../../settings.ts';
import { fields } from './declaration.ts';

const book = { members: ['A', 'Flat', 'B', 'C'], weights: [2, 1, -1, 0.5], tenors: [2, 3, 5, 10] };

function figuresOf(basket, days) {
  const { normal } = seededRandom(1);
  const plan = planOf({ ...parseOptions(rateOptions, { only: 'basket' }), basket });
  const window = new RateWindow(plan, { spec: 'all', step: DAY, intraday: false });
  let rates = [0, 0, 0, 0];
  for (let day = 0; day < days; day++) {
    const common = normal();
    rates = rates.map((rate, at) => (at === 1 ? rate : rate + common + 0.3 * normal()));
    window.append([day * DAY, dot(rates, basket.weights), day, ...rates]);
  }
  return readFigures(window, { stepsPerYear: 252 });
}

it('lists the members that have figures, and names the others', () => {
  const { basket, notes } = figuresOf(book, 300);
  expect(fields.basket.parse(basket)).toMatchObject({
    members: ['A', 'B', 'C'],
    weights: [2, -1, 0.5],
    tenors: [2, 5, 10],
    omitted: ['Flat'],
    hullWhite: { tenors: [2, 5, 10] },
  });
  expect(notes).toContainEqual({
    code: 'omitted-members',
    field: 'basket',
    message: expect.stringContaining('Flat'),
  });
});

it("gives each member the elasticity of the basket's vol to its weight", () => {
  const { weights, vol, correlation, contributions } = figuresOf(book, 300).basket;
  const logVol = (some) => {
    const exposures = some.map((weight, at) => weight * vol[at]);
    return (
      Math.log(
        dot(
          exposures,
          correlation.map((row) => dot(row, exposures)),
        ),
      ) / 2
    );
  };
  weights.forEach((weight, at) =>
    expect((logVol(weights.with(at, weight * (1 + 1e-7))) - logVol(weights)) / 1e-7).toBeCloseTo(
      contributions[at],
      5,
    ),
  );
});

it('says why a field is null', () => {
  expect(figuresOf(book, 10)).toMatchObject({ basket: null, notes: [{ code: 'few-members' }] });
  const { basket, notes } = figuresOf({ ...book, tenors: [2, null, null, 10] }, 50);
  expect(basket.hullWhite).toBeNull();
  expect(notes.at(-1)).toMatchObject({ code: 'few-tenors', field: 'basket.hullWhite' });
});
