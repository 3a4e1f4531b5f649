import { expectFigures } from '@driftline/core/contract-suite';
import { UsageError } from '@driftline/schema';
import { estimateSchema } from '../record/estimate.ts';
import { describe, expect, it } from 'vitest';
import { estimateRates } from '../estimate-rates.ts';
import { createStepper, simulate } from '../simulation/simulate.ts';
import { RateDistribution } from '../pricing/rate-distribution.ts';
import { zeroYields } from '../pricing/zero-yields.ts';

const priced = { unit: 'percent', with: 'yields,implied-smile' } as const;
const path = simulate({ model: 'cir', length: 2520 });
const estimateWith = (rates, options = {}) => estimateRates(rates, options);
const codesOn = ({ notes }, field) => notes.filter((note) => note.field === field).map(({ code }) => code);

describe('the pricing sections', () => {
  it('are absent unless asked for, and need a unit', () => {
    expect(estimateWith(path)).not.toHaveProperty('yields');
    for (const extra of ['yields', 'implied-smile', 'all'])
      expect(() => estimateWith(path, { with: extra })).toThrow(UsageError);
  });

  it('fit the schema, and say that they treat the symbol as the short rate', () => {
    const estimate = estimateWith(path, priced);
    for (const field of ['yields', 'impliedSmile'] as const) {
      expect(estimateSchema.shape[field].parse(estimate[field])).not.toBeNull();
      expect(codesOn(estimate, field)).toContain('short-rate');
    }
  });

  it.each(['stationary', 'curves', 'cir'] as const)(
    'recover the true prices from a long path: %s',
    (priceOn) => {
      const rates = simulate({ model: 'cir', length: 52 * 2000, stepsPerYear: 52 });
      const [truth, rate] = [createStepper({ model: 'cir' }), rates[rates.length - 1]];
      const options = { maturities: [1, 30], riskPrice: -0.2 };
      const estimate = estimateWith(rates, {
        ...priced,
        ...options,
        priceOn,
        stepsPerYear: 52,
        expiries: 1,
      });
      // Over 2,000 years the long-run level has a standard error of 0.045.
      expectFigures(estimate.yields.yield, zeroYields(truth, { ...options, rate, unit: 'percent' }), 0.025);
      const [{ strike, vol }] = estimate.impliedSmile.expiries;
      const law = new RateDistribution(truth, { rate, horizon: 1, riskPrice: -0.2 });
      expectFigures(
        vol,
        strike.map((level) => law.impliedVol(level)),
        0.04,
      );
    },
  );

  it('give bands that hold the true 10-year yield, even on five-year windows', () => {
    const truth = createStepper({});
    const held = Array.from({ length: 60 }, (_, seed) => {
      const rates = simulate({ length: 1260, seed });
      const options = { unit: 'percent', maturities: [10] } as const;
      const { yields } = estimateWith(rates, { ...options, with: 'yields', horizons: 1 });
      const [wanted] = zeroYields(truth, { ...options, rate: rates[1259], resolution: 120 });
      return wanted > (yields.yieldLow[0] ?? -Infinity) && wanted < (yields.yieldHigh[0] ?? Infinity);
    });
    expect(held.filter(Boolean).length).toBeGreaterThanOrEqual(54);
  });

  it('price a shifted model as the same model on the shifted rates', () => {
    const options = { ...priced, priceOn: 'cir' } as const;
    const plain = estimateWith(path, options).yields.yield;
    const lowered = estimateWith(
      path.map((rate) => rate - 6),
      { ...options, shift: 6 },
    ).yields.yield;
    expectFigures(
      lowered.map((value) => value + 6),
      plain,
      1e-4,
    );
    expect(() => estimateWith(path, { ...options, models: 'vasicek' })).toThrow(/among --models/);
  });

  it('scale with the unit', () => {
    const [percent, ...others] = Object.entries({ percent: 1, decimal: 0.01, bp: 100 }).map(
      ([unit, scale]) => {
        const { yields, impliedSmile } = estimateWith(
          path.map((rate) => rate * scale),
          { ...priced, unit },
        );
        const [quantiles, smile] = [yields.quantiles[2], impliedSmile.expiries[2]];
        const figures = [
          yields.yield,
          yields.yieldHigh,
          quantiles.rate,
          quantiles.rateLow,
          smile.vol,
          smile.volLow,
        ];
        return figures.flat().map((figure) => figure && figure / scale);
      },
    );
    for (const other of others) expectFigures(other, percent, 1e-4);
  });

  it('use the price of risk for prices and not for quantiles', () => {
    const [plain, averse] = [0, -0.5].map((riskPrice) => estimateWith(path, { ...priced, riskPrice }));
    expect(averse.yields.yield.at(-1)).toBeGreaterThan(plain.yields.yield.at(-1));
    expect(averse.impliedSmile.expiries[0].forward).toBeGreaterThan(plain.impliedSmile.expiries[0].forward);
    expect(averse.yields.quantiles).toEqual(plain.yields.quantiles);
  });

  it('read spans, and refuse what is out of range', () => {
    const { yields } = estimateWith(path, { ...priced, maturities: '2y,6mo,0.25,73d,2' });
    expect(yields.maturity).toEqual([0.25, 73 / 252, 0.5, 2]);
    for (const bad of [{ maturities: '0' }, { horizons: '101y' }, { quantiles: '95' }, { expiries: 'soon' }])
      expect(() => estimateWith(path, { ...priced, ...bad })).toThrow(UsageError);
  });

  it.each([
    ['one observation', [5]],
    ['a constant rate', Array(500).fill(5)],
  ])('are null with a note on %s', (_, rates) => {
    const estimate = estimateWith(rates, priced);
    expect([estimate.yields, estimate.impliedSmile]).toEqual([null, null]);
    expect(codesOn(estimate, 'yields')).toEqual(['not-priced']);
  });

  it.each([
    ['a steady rise', Array.from({ length: 500 }, (_, day) => 1 + day / 100)],
    ['alternating quotes', Array.from({ length: 500 }, (_, day) => 5 + 0.02 * (day % 2))],
    ['one step', Array.from({ length: 500 }, (_, day) => (day < 250 ? 0 : -0.25))],
    ['a wild level', path.with(1000, 5e7)],
    ['huge levels', path.map((rate) => rate * 1e11)],
    ['tiny moves', path.map((rate) => 1e6 + rate * 1e-9)],
  ])('stay finite on %s', (_, rates) => {
    for (const priceOn of ['stationary', 'curves', 'ckls'] as const) {
      const estimate = estimateWith(rates, { ...priced, priceOn });
      for (const field of ['yields', 'impliedSmile'] as const)
        expect(estimateSchema.shape[field].safeParse(estimate[field]).error).toBeUndefined();
    }
  });
});
