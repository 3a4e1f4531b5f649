import { parseLines, runCommand } from '@driftline/testing/command';
import { dataFile, hasData } from '@driftline/testing/data';
import { describe, expect, it } from 'vitest';
import { mean, seeds } from '../summary.ts';
import { accuracy, chainRecovery, drawChain, replayChain, trueFilter } from './chains.ts';
import { mixtures, recoveryOf, regimesOf } from './mixtures.ts';
import { isStressed } from './replay.ts';
import { historyOf, tenors } from './treasuries.ts';

describe.skipIf(!hasData)('on real rates', () => {
  it.each(Object.entries(tenors).slice(0, 3))(
    'the Treasury yield of %s has regimes that last',
    async (_, column) => {
      const between = await historyOf(column);
      expect(between('2008-09-15', '2008-10-31').stressed).toBeGreaterThanOrEqual(0.9);
      expect(between('2017-09-01', '2017-12-31').stressed).toBe(0);
      expect(between().switchesPerYear).toBeLessThanOrEqual(4);
    },
  );

  it('twin overnight rates get the same names', async () => {
    const { stdout } = await runCommand(['replay', dataFile('nyfed-all-rates.xlsx')]);
    const names = Object.fromEntries(
      parseLines(stdout).map(({ symbol, regimes }) => [symbol, regimes.components.map(({ name }) => name)]),
    );
    expect(names).toMatchObject({ EFFR: ['jump'], OBFR: ['jump'], BGCR: names.TGCR });
  });
});

it('finds the state of a simulated chain nearly as the true filter does, without looking ahead', async () => {
  const chain = { ratio: 3, stays: [100, 50] };
  const path = drawChain(chain, 3000, 1);
  const whole = await replayChain(path);
  expect(accuracy(path, whole.map(isStressed))).toBeGreaterThan(
    accuracy(path, trueFilter(chain, path)) - 0.03,
  );
  expect(await replayChain({ ...path, moves: path.moves.slice(0, 700) })).toEqual(whole.slice(0, 700));
  whole.slice(31).forEach(({ time, regimes }, at) => {
    const before = whole[at + 30].regimes;
    expect(regimes.since).toBe(regimes.state === before.state ? before.since : time);
  });
});

it.each(mixtures)('recovers independent moves from %j', (mixture) => {
  const fits = seeds(100).map((seed) => regimesOf(mixture, 1440, seed));
  expect(fits.filter(({ state }) => state !== 'calm')).toEqual([]);
  const { named, components } = recoveryOf(mixture, fits);
  expect(named).toBeGreaterThan(0.95);
  Object.values(mixture).forEach(([weight, vol], at) => {
    expect(Math.abs(components[at].weight - weight)).toBeLessThan(0.02);
    expect(Math.abs(components[at].vol / vol - 1)).toBeLessThan(0.03);
  });
  expect(mean(components.flatMap(({ coverage }) => coverage))).toBeGreaterThan(0.9);
});

it('allows in its errors for the attribution of moves in short spells', () => {
  const { components } = chainRecovery({ ratio: 3, stays: [20, 10] }, 1440);
  expect(Math.min(...components.flatMap(({ coverage }) => coverage))).toBeGreaterThan(0.85);
});
