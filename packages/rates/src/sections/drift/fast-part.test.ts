import { seededRandom } from '@driftline/core';
import { dataFile, hasData } from '@driftline/testing/data';
import { parseLines, runCommand } from '@driftline/testing/command';
import { describe, expect, it } from 'vitest';
import { estimateRates, simulate } from '../../index.ts';

/** A level with that β and a vol of 1, under an AR(1) whose shocks are three times the level's and keep half. */
function spiky(length, beta, seed = 1) {
  const { normal } = seededRandom(-seed);
  let spike = 0;
  return simulate({ params: { beta }, length, seed }).map(
    (level) => level + (spike = spike / 2 + (3 * normal()) / Math.sqrt(252)),
  );
}
const holds = (figure, truth) => figure?.low <= truth && truth <= (figure.high ?? Infinity);

// The second and third are read from blocks. The last reverts within a block, and is read from its latest rows.
it.each([
  { length: 2000, beta: 2 },
  { length: 6000, beta: 0.5 },
  { length: 6000, beta: 0.5, halfLife: '5y' },
  { length: 6000, beta: 8 },
])('tells the level from its fast part in %j', ({ length, beta, halfLife }) => {
  const covered = Array.from({ length: 20 }, (_, path) => {
    const { drift } = estimateRates(spiky(length, beta, path + 1), { halfLife, only: 'drift' });
    expect(drift.ols.beta).toBeGreaterThan(3 * beta);
    // The fast part's moves have a variance of 2 · 9/(1 + ½) = 12 times the level's.
    const { share, levelVol, halfLife: fading } = drift.fast ?? {};
    return [holds(drift.beta, beta), holds(share, 12 / 13), holds(levelVol, 1), holds(fading, 1 / 252)];
  });
  // Each interval is a 95% one, and misses over 4 of 20 paths once in 400 tries.
  for (const figure of [0, 1, 2, 3])
    expect(covered.filter((path) => !path[figure]).length, `figure ${figure}`).toBeLessThan(5);
});

it('leaves a rate that simply reverts fast alone', () => {
  const { drift } = estimateRates(simulate({ params: { beta: 60 }, length: 1261 }), { only: 'drift' });
  expect(drift).toMatchObject({ meanReverting: true, fast: null });
  expect(holds(drift.beta, 60)).toBe(true);
});

it('does not take one huge spike for reversion', () => {
  const betas = Array.from({ length: 20 }, (_, seed) => {
    const walk = simulate({ params: { beta: 0, sigma: 0.3 }, length: 504, seed });
    // SOFR's leap of September 2019.
    [0.25, 3, 0.35].forEach((spike, day) => (walk[400 + day] += spike));
    return estimateRates(walk, { only: 'drift' }).drift.beta?.value ?? 0;
  });
  // Least squares gives about 100, a half-life of two days.
  expect(betas.filter((beta) => beta > 12).length).toBeLessThan(5);
});

it("prices the level's vol at long expiries, and the spikes' too at short ones", () => {
  const options = { only: 'drift,impliedSmile', unit: 'percent', expiries: '5d,1y', strikes: 5 };
  const rates = spiky(5000, 0.5).map((rate, _, all) => rate - all.at(-1) + 5);
  const [week, year] = estimateRates(rates, options).impliedSmile.expiries;
  // Five days hold 5 of the level's daily variances, and the fast part's 12.
  expect(week.vol[0] / Math.sqrt(17 / 5)).toBeCloseTo(1, 0.5);
  expect(holds({ low: year.volLow[0], high: year.volHigh[0] }, Math.sqrt(1 - Math.exp(-1) + 12 / 252))).toBe(
    true,
  );
  expect(year.vol[0]).toBeLessThan(1.3);
});

describe.skipIf(!hasData)('on real rates', () => {
  const replay = async (file, options) =>
    parseLines((await runCommand(['replay', dataFile(file), ...options.split(' ')])).stdout)[0];

  it('eight months of SOFR under a still policy claim nothing about its level', async () => {
    const { drift, yields } = await replay(
      'nyfed-all-rates.xlsx',
      '--symbol SOFR --to 2025-08-29 --unit percent --with yields --maturities 1y,10y',
    );
    expect(drift).toMatchObject({ beta: null, halfLife: null, meanReverting: false });
    expect(365 * drift.fast.halfLife.value).toBeCloseTo(4, 0);
    // SOFR averaged 3.8 over the next year.
    expect(yields.yieldLow[0]).toBeLessThan(3.85);
    expect(yields.yieldHigh[1] - yields.yieldLow[1]).toBeGreaterThan(4);
  });

  it('the fed funds rate of the 1980s, with its year-end spikes, has no half-life of a week', async () => {
    const { drift } = await replay('fred-dff.csv', '--from 1983-01-01 --to 1987-12-31 --only drift');
    expect(drift.beta.high).toBeLessThan(6);
    expect(drift.fast.share.value).toBeGreaterThan(0.8);
  });

  it("Aave's hourly rate keeps at least the 46% that its autocorrelation shows at 30 days", async () => {
    const { drift } = await replay('aave-usdc-hourly.csv', '--only drift');
    expect(Math.exp((-drift.beta.value * 30) / 365)).toBeGreaterThan(0.46);
    expect(8760 * drift.fast.halfLife.high).toBeLessThan(24);
  });
});
