import { expectFigures } from '@driftline/core/contract-suite';
import { estimateRates } from '@driftline/rates';
import { describe, expect, it } from 'vitest';
import { dataFile, hasData, referenceValues } from '@driftline/testing/data';
import { runCommand } from '@driftline/testing/command';
import { seriesIn } from '../series.ts';

describe.skipIf(!hasData)('the curves of real rates', () => {
  it.each([
    ['local-constant', 'localConstant'],
    ['local-linear', 'localLinear'],
  ])("are R's on T-bills, %s", async (smoother, key) => {
    const pinned = `--from 1965-01-01 --to 1995-07-31 --kernel gaussian --bandwidth 0.5 --grid 4,6,8,10,12,14`;
    const { stdout } = await runCommand([
      'replay',
      dataFile('fred-dtb3.csv'),
      ...pinned.split(' '),
      '--smoother',
      smoother,
    ]);
    const { curve } = JSON.parse(stdout);
    const {
      density,
      [key]: { drift, vol },
    } = referenceValues().treasuryBills1965to1995.curves;
    const largest = Math.max(...drift.map(Math.abs));
    const errors = curve.rate.flatMap((_, point) => [
      curve.density[point] / density[point] - 1,
      curve.vol[point] / vol[point] - 1,
      (curve.drift[point] - drift[point]) / largest,
    ]);
    expectFigures(errors, Array(18).fill(0), 0.003);
  });

  it.each([
    ['fred-dtb3.csv'],
    ['fred-dff.csv'],
    ['fred-dgs10.csv'],
    ['bundesbank-svensson-6m.csv'],
    ['boc-corra.csv', 'AVG.INTWO'],
  ])('stay in proportion to the moves in every rolling window of %s', async (file, ...column) => {
    for (const { rates } of await seriesIn(file, column.length ? { column } : {})) {
      for (const length of [252, 1260]) {
        for (let end = length; end <= rates.length; end += 126) {
          const window = rates.slice(end - length, end);
          const { curve, vol } = estimateRates(window, { only: ['vol', 'curve'] });
          const vols = curve?.vol.filter((each) => each !== null) ?? [];
          expect(Math.max(...vols) / vol.value).toBeLessThan(8);
          expect(Math.max(...(curve?.volHigh ?? [])) / vol.value).toBeLessThan(50);
          expect(Math.min(...vols) / vol.value).toBeGreaterThan(0.01);
        }
      }
    }
  });
});
