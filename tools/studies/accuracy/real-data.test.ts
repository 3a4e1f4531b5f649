import { readFileSync } from 'node:fs';
import { estimateRates } from '@driftline/rates';
import { describe, expect, it } from 'vitest';
import { parseLines, runCommand } from '@driftline/testing/command';
import { dataFile, fredSeries, hasData, referenceValues } from '@driftline/testing/data';

async function replay(file, options = '') {
  const { status, stdout } = await runCommand([
    'replay',
    dataFile(file),
    ...options.split(' ').filter(Boolean),
  ]);
  expect(status).toBe(0);
  return parseLines(stdout);
}

function expectClose(actual, expected, names) {
  for (const name of names) expect(Math.abs(actual[name] / expected[name] - 1), name).toBeLessThan(1e-6);
}

describe.skipIf(!hasData)('drift and vol on real rates', () => {
  it("give Chen, Hung and Shiau's Table 5 and R's least squares on Fed funds", async () => {
    const [{ window, level, drift }] = await replay(
      'fred-dff.csv',
      '--from 1996-01-01 --to 1999-08-25 --weekdays',
    );
    const { mean, median, min, max, sd, excessKurtosis, skewness } = level;
    const table = [mean, median, max - min, sd ** 2, sd, excessKurtosis, skewness].map((value) =>
      value.toFixed(2),
    );
    expect(table).toEqual(['5.29', '5.34', '3.73', '0.14', '0.37', '3.76', '0.40']);
    expect(window.observations).toBe(953);
    const reference = referenceValues().fedFundsWeekdays1996to1999;
    expectClose(level, reference, ['mean', 'sd']);
    expectClose(drift.ols, reference.ols, ['alpha', 'beta']);
  });

  it("give R's least squares and vol on Treasury bills, and the exact median", async () => {
    const [{ level, drift, vol }] = await replay('fred-dtb3.csv', '--from 1965-01-01 --to 1995-07-31');
    const reference = referenceValues().treasuryBills1965to1995;
    expectClose(drift.ols, reference.ols, ['alpha', 'beta']);
    expectClose({ vol: vol.value }, reference, ['vol']);
    const sorted = fredSeries('fred-dtb3.csv', '1965-01-01', '1995-07-31').rates.toSorted((a, b) => a - b);
    expect(level.median).toBeCloseTo((sorted[3812] + sorted[3813]) / 2, 12);
  });

  it("give R's least squares on Aït-Sahalia's Eurodollar rates", () => {
    const lines = readFileSync(dataFile('ait-sahalia-eurodollar-7day.dat'), 'utf8').trim().split('\n');
    const rates = lines.map((line) => Number(line.trim().split(/\s+/)[3]));
    const { level, drift } = estimateRates(rates, { only: ['drift', 'vol'] });
    const reference = referenceValues().eurodollar;
    expectClose(level, reference, ['mean', 'sd']);
    expectClose(drift.ols, reference.ols, ['alpha', 'beta']);
  });

  it('keep the one-day spikes of daily fixings', async () => {
    const [{ vol }] = await replay('fred-dff.csv', '--from 1985-01-01 --to 1987-12-31');
    const { rates } = fredSeries('fred-dff.csv', '1985-01-01', '1987-12-31');
    const squares = rates.slice(1).reduce((sum, rate, day) => sum + (rate - rates[day]) ** 2, 0);
    expect(vol.value).toBeCloseTo(Math.sqrt((365 * squares) / (rates.length - 1)), 9);
  });

  it.each(['fred-dff.csv', 'fred-dtb3.csv', 'fred-dgs10.csv'])(
    'are sane in five-year windows of %s',
    (file) => {
      const { rates } = fredSeries(file);
      const year = file === 'fred-dff.csv' ? 365 : 252;
      for (let start = 0; start + 5 * year <= rates.length; start += 63) {
        const window = rates.slice(start, start + 5 * year);
        const { level, drift, vol } = estimateRates(window, { stepsPerYear: year, only: ['drift', 'vol'] });
        const { alpha, beta, ols } = drift;
        expect(beta.low).toBeGreaterThanOrEqual(0);
        expect(beta.value).toBeLessThanOrEqual(Math.max(ols.beta, 0));
        expect(beta.high).toBeGreaterThan(beta.value);
        expect(Math.abs((alpha?.value ?? level.mean) - level.mean)).toBeLessThan(3 * (level.max - level.min));
        expect(vol.high / vol.low).toBeLessThan(10);
      }
    },
  );
});
