import { estimateRates, models } from '@driftline/rates';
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

  // Fed funds are mostly spikes, and then rightly have no model. Their share is of the other windows.
  it.each([
    ['fred-dtb3.csv', 252, 0.85, false],
    ['fred-dgs10.csv', 252, 0.9, false],
    ['fred-dff.csv', 365, 0.85, true],
  ])(
    'every five years of %s give models with the realised vol, or none',
    (file, stepsPerYear, leastShare, isSpiky) => {
      const { rates } = fredSeries(file);
      const rms = (values) =>
        Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
      const fits = [];
      for (let from = 0; from + 5 * stepsPerYear < rates.length; from += 2 * stepsPerYear) {
        const window = rates.slice(from, from + 5 * stepsPerYear);
        const realised =
          rms(window.slice(1).map((rate, day) => rate - window[day])) * Math.sqrt(stepsPerYear);
        const estimate = estimateRates(window, { stepsPerYear, shift: 0.1, models: 'all', only: 'models' });
        if (isSpiky && estimate.notes.some(({ code }) => code === 'mostly-spikes')) continue;
        for (const [name, fit] of Object.entries(estimate.models)) {
          fits.push(fit);
          if (!fit) continue;
          const model = models[name];
          const params = Object.fromEntries(
            Object.entries(fit.params).map(([param, figure]) => [param, figure?.value]),
          );
          if (model.fromLine) expect(params.beta).toBeGreaterThan(0);
          if (model.levelParam) expect(Math.abs(params.alpha)).toBeLessThan(30);
          const variances = window.map((rate) => model.variance(rate + (model.positive ? 0.1 : 0), params));
          const vol = Math.sqrt(variances.reduce((sum, variance) => sum + variance) / window.length);
          expect(Math.abs(vol / realised - 1), `${name} from ${from}`).toBeLessThan(0.05);
        }
      }
      expect(fits.filter(Boolean).length / fits.length).toBeGreaterThan(leastShare);
    },
  );

  it('five years of the 2-year yield give a Vasicek σ that is its vol, and a drift that does not explode', async () => {
    const args = ['--column', 'RIFLGFCY02_N.B', '--window', '5y', '--only', 'vol,models'];
    const [{ vol, models: fits }] = parseLines(
      (await runCommand(['replay', dataFile('fed-h15-ddp-cmt.csv'), ...args])).stdout,
    );
    const { sigma, beta } = fits.vasicek.params;
    expect(sigma.value).toBeCloseTo(0.99, 2);
    expect(sigma.high / sigma.low).toBeGreaterThan(0.9 * (vol.high / vol.low));
    expect([beta.low, beta.value > 0]).toEqual([0, true]);
    expect(fits.vasicek.rejected).toBe(true);
  });
});
