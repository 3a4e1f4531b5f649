import { seededRandom } from '@driftline/core';
import { describe, expect, it } from 'vitest';
import { estimateRates } from '../../estimate-rates.ts';
import { DEFAULT_PROBABILITIES } from '../../record/forecast-levels.ts';
import { simulate } from '../../simulation/simulate.ts';

const asked = { unit: 'percent', with: 'yields', maturities: 1 } as const;
const path = simulate({ length: 1500, params: { beta: 0.1 } });
const codesOf = ({ notes }) =>
  notes.filter(({ field }) => field === 'yields.quantiles').map(({ code }) => code);
const widthOf = ({ rate }) => rate.at(-1) - rate[0];

/** A rate that sits at `level`, give or take a basis point. */
function quiet(level, length = 500) {
  const { normal } = seededRandom(1);
  return Array.from({ length }, () => level + Math.round(normal()) / 100);
}

describe("the rate's quantiles", () => {
  it("are the forecast's at the same steps", () => {
    const options = { ...asked, quantiles: [...DEFAULT_PROBABILITIES], forecastSteps: '21,63,252' };
    const { yields, forecast, level } = estimateRates(path, options);
    expect(yields.quantilesFrom).toBe('forecast');
    yields.quantiles.forEach(({ rate }, at) =>
      rate.forEach((each, index) =>
        expect(each - level.last).toBeCloseTo(forecast.horizons[at].moves[index], 9),
      ),
    );
  });

  it("are a model's, and say so, under --price-on", () => {
    const estimate = estimateRates(path, { ...asked, priceOn: 'vasicek', horizons: 1 });
    expect(estimate.yields.quantilesFrom).toBe('vasicek');
    expect(codesOf(estimate)).toEqual(['model-quantiles']);
  });

  it('allow for cuts after a plateau, and for a rise from a floor', () => {
    const [plateau, floor] = [5, 0.05].map(
      (level) => estimateRates(quiet(level), asked).yields.quantiles[2].rate,
    );
    expect(plateau[0]).toBeLessThan(4);
    expect(floor[4]).toBeGreaterThan(1);
    expect(floor[0]).toBeGreaterThan(-0.5);
  });

  it('stand where the window is too short to price', () => {
    const { yields, notes } = estimateRates(path, { ...asked, window: 10 });
    expect(yields).toMatchObject({ maturity: [], yield: [] });
    expect(yields.quantiles).toEqual(estimateRates(path, asked).yields.quantiles);
    expect(notes).toContainEqual(expect.objectContaining({ field: 'yields', code: 'not-priced' }));
  });

  it('are null with a note for a policy rate, and beyond five years', () => {
    const policy = estimateRates(
      Array.from({ length: 1500 }, (_, day) => 2 + Math.floor(day / 45) / 4),
      asked,
    );
    const far = estimateRates(path, { ...asked, horizons: '5y,10y' });
    expect(policy.yields?.quantiles.flatMap(({ rate }) => rate)).toEqual(Array(15).fill(null));
    expect(far.yields.quantiles.map(({ rate }) => rate[0] === null)).toEqual([false, true]);
    expect([policy, far].map(codesOf)).toEqual([['no-quantiles'], ['no-quantiles']]);
  });

  it.each([
    [252, 252],
    [365, 365],
    [24 * 365, 365],
  ])('count days as trading days, at %i steps a year', (stepsPerYear, days) => {
    const rates = simulate({ length: 3 * stepsPerYear, stepsPerYear, params: { beta: 0.1 } });
    const options = { ...asked, with: 'yields,implied-smile', stepsPerYear, horizons: '1d', expiries: '5d' };
    const { yields, impliedSmile } = estimateRates(rates, options);
    expect(yields.quantiles[0]).toMatchObject({ horizon: 1 / days, days: 1 });
    expect(impliedSmile.expiries[0].expiry).toBe(5 / days);
    // The vol is 1, and a Gaussian's 5% to 95% is 3.29 standard deviations.
    expect(Math.abs(widthOf(yields.quantiles[0]) / (3.29 / Math.sqrt(days)) - 1)).toBeLessThan(0.25);
  });
});
