import { expectFigures } from '@driftline/core/contract-suite';
import { simulate } from '@driftline/rates';
import type { Estimate } from '@driftline/rates/record';
import { describe, expect, it } from 'vitest';
import { parseLines, runCommand } from '@driftline/testing/command';
import { dataFile, hasData } from '@driftline/testing/data';

async function replay(flags: string, ticks?: object[], file = '-') {
  const input = ticks?.map((tick) => JSON.stringify(tick)).join('\n');
  const { status, stdout, stderr } = await runCommand(['replay', file, ...flags.split(' ')], { input });
  expect(status, stderr).toBe(0);
  return parseLines<Estimate>(stdout);
}

// Daily, with a gap of a month after every 700 days.
const ticks = Array.from(simulate({ model: 'cir', length: 6000, stepsPerYear: 365 }), (rate, day) => ({
  symbol: 'SIM',
  time: new Date(Date.UTC(2000, 0, 1 + day + 30 * Math.floor(day / 700))).toISOString().slice(0, 10),
  rate,
}));

describe('textbook estimators and pricing, through the command', () => {
  it.each([
    '--stanton-order 3',
    '--drift fgls --diffusion density-matching --with yields --unit percent',
    '--drift kernel-gmm --moment-lag 40 --diffusion density-matching',
  ])('a sliding window equals a fresh run on it: %s', async (flags) => {
    const common = `${flags} --steps-per-year 365 --models none`;
    const runs = await Promise.all([
      replay(`${common} --window 4500 --every 5y`, ticks),
      replay(common, ticks.slice(-4500)),
    ]);
    const [slid, fresh] = runs.map((estimates) => {
      const { curve, pinnedDrift, yields } = estimates.at(-1);
      return [
        curve.drift,
        curve.driftLow,
        curve.vol,
        curve.volHigh,
        yields?.yield ?? [],
        pinnedDrift?.blend ?? 0,
      ].flat();
    });
    expectFigures(slid, fresh, 1e-8);
  });

  it('prices a fitted Vasicek model at its closed forms', async () => {
    const [{ models, level, yields, impliedSmile }] = await replay(
      '--unit percent --with yields,implied-smile --price-on vasicek --steps-per-year 365',
      ticks,
    );
    const [alpha, beta, sigma] = ['alpha', 'beta', 'sigma'].map((name) => models.vasicek.params[name].value);
    yields.maturity.forEach((years, index) => {
      const b = -Math.expm1(-beta * years) / beta;
      const convexity = (sigma ** 2 / 200 / beta ** 2) * (years - b - (beta * b * b) / 2);
      expect(yields.yield[index]).toBeCloseTo(alpha + ((level.last - alpha) * b - convexity) / years, 3);
    });
    for (const { expiry, vol } of impliedSmile.expiries) {
      const flat = sigma * Math.sqrt(-Math.expm1(-2 * beta * expiry) / (2 * beta * expiry));
      for (const each of vol) expect(each / flat).toBeCloseTo(1, 2);
    }
  });

  it.skipIf(!hasData).each(['fred-dff.csv', 'fred-dtb3.csv'])(
    'stays sane on five-year windows of %s',
    async (name) => {
      const flags = '--window 5y --every 2y --models none --drift kernel-gmm --diffusion density-matching';
      const estimates = await replay(
        `${flags} --with yields --unit percent --price-on stationary --horizons 1y`,
        undefined,
        dataFile(name),
      );
      expect(estimates.length).toBeGreaterThan(30);
      for (const { level, vol, curve, yields, pinnedDrift } of estimates) {
        const { min, max } = level;
        expect(Math.max(...(curve?.vol ?? []))).toBeLessThan(10 * vol.value);
        expect(Math.abs((pinnedDrift?.alpha?.value ?? min) - min)).toBeLessThan(3 * (max - min));
        expect(yields.yield.at(-1)).toBeGreaterThan(min - 1);
        expect(yields.yield.at(-1)).toBeLessThan(max);
      }
    },
  );
});
