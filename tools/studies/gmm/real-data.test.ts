import { fitModel, modelNames, models } from '@driftline/rates';
import { describe, expect, it } from 'vitest';
import { parseLines, runCommand } from '@driftline/testing/command';
import { dataFile, fredSeries, hasData, referenceValues } from '@driftline/testing/data';

describe.skipIf(!hasData)('on real data', () => {
  it("the command matches R's gmm on T-bills from 1965 to 1995", async () => {
    const dates = ['--from', '1965-01-01', '--to', '1995-07-31'];
    const options = ['--moments', 'euler', '--models', 'ckls,vasicek,cir,courtadon'];
    const [estimate] = parseLines(
      (await runCommand(['replay', dataFile('fred-dtb3.csv'), ...dates, ...options])).stdout,
    );
    for (const [name, { value, se, j, df }] of Object.entries(
      referenceValues().treasuryBills1965to1995.gmm,
    )) {
      const fit = estimate.models[name];
      for (const param of Object.keys(value)) {
        expect(Math.abs(fit.params[param].value - value[param])).toBeLessThan(0.02 * se[param]);
        expect(Math.abs(fit.params[param].se / se[param] - 1)).toBeLessThan(0.01);
      }
      expect(Math.abs(fit.j - j)).toBeLessThanOrEqual(0.01 * j);
      expect(fit.df).toBe(df);
    }
  });

  it.each([
    ['fred-dtb3.csv', 252],
    ['fred-dgs10.csv', 252],
    ['fred-dff.csv', 365],
  ])('no five years of %s give a model whose drift or vol is absurd', (file, stepsPerYear) => {
    const { rates } = fredSeries(file);
    const rms = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
    let [tried, published] = [0, 0];
    for (let from = 0; from + 5 * stepsPerYear < rates.length; from += 2 * stepsPerYear) {
      const window = rates.slice(from, from + 5 * stepsPerYear);
      const realised = rms(window.slice(1).map((rate, day) => rate - window[day])) * Math.sqrt(stepsPerYear);
      for (const model of modelNames) {
        const fit = fitModel(window, { model, stepsPerYear, shift: 0.1 });
        tried++;
        if (!fit.ok) continue;
        published++;
        if (models[model].levelParam) expect(Math.abs(fit.params.alpha?.value ?? 0)).toBeLessThan(30);
        const params = Object.fromEntries(
          Object.entries(fit.params).map(([name, figure]) => [name, figure?.value]),
        );
        const vol = rms(
          window.map((rate) => models[model].vol(rate + (models[model].positive ? 0.1 : 0), params)),
        );
        expect(Math.abs(Math.log(vol / realised)), `${model} from ${from}`).toBeLessThan(Math.log(2.5));
      }
    }
    expect(published / tried).toBeGreaterThan(0.9);
  });
});
