import { DAY, HOUR, MINUTE, seededRandom } from '@driftline/core';
import { estimateSchema } from '@driftline/rates/record';
import { UsageError } from '@driftline/schema';
import { concat, EMPTY, firstValueFrom, from, NEVER, Observable, of, throwError, toArray } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { estimate, toEstimates, toObservations } from './operators.ts';
import { resolvePipeline } from './options.ts';

function walk(length, step, symbol = 'X') {
  const { normal } = seededRandom(length);
  let rate = 5;
  return Array.from({ length }, (_, index) => ({
    symbol,
    time: Date.UTC(2024, 0) + index * step,
    rate: (rate += 0.05 * normal()),
  }));
}

const batches = (ticks, size = ticks.length) =>
  from(
    Array.from({ length: Math.ceil(ticks.length / size) }, (_, index) => ({
      ticks: ticks.slice(index * size, (index + 1) * size),
      rejects: [],
    })),
  );
const collect = (observable) => firstValueFrom(observable.pipe(toArray()));
const run = async (ticks, options, size) =>
  (await collect(batches(ticks, size).pipe(estimate(options)))).flatMap(({ estimates }) => estimates);
const timesOf = (estimates) => estimates.map(({ time, final }) => (final ? 'final' : time.slice(0, 16)));

describe('when estimates are due', () => {
  it('gives one final estimate of everything by default', async () => {
    const [only, ...rest] = await run(walk(1500, DAY));
    expect(estimateSchema.parse(only)).toMatchObject({
      final: true,
      sequence: 1,
      window: { observations: 1500 },
    });
    expect(rest).toEqual([]);
  });

  it('rolls over 1,440 observations once --every is given', async () => {
    expect((await run(walk(1500, DAY), { every: '5y' })).at(-1).window.observations).toBe(1440);
  });

  it('publishes a fixing on arrival from the twentieth on, and a correction again', async () => {
    const ticks = walk(21, DAY);
    const estimates = await run([...ticks, ticks[20], { ...ticks[20], rate: 6 }], { every: 'step' });
    expect(timesOf(estimates)).toEqual(['2024-01-20T00:00', '2024-01-21T00:00', '2024-01-21T00:00', 'final']);
    expect(estimates.map(({ sequence }) => sequence)).toEqual([1, 2, 3, 4]);
    expect(estimates[2]).toMatchObject({ level: { last: 6 }, window: { observations: 21 } });
  });

  it('publishes a period when the next one starts', async () => {
    expect(timesOf(await run(walk(70, DAY), { every: '1mo' }))).toEqual([
      '2024-01-31T00:00',
      '2024-02-29T00:00',
      'final',
    ]);
    expect(timesOf(await run(walk(121, MINUTE), { every: '1h' }))).toEqual([
      '2024-01-01T00:59',
      '2024-01-01T01:59',
      'final',
    ]);
  });
});

it('gives the same bytes however ticks are batched, and whatever other symbols do', async () => {
  const options = { every: '1d', window: '3d' };
  const own = walk(200, HOUR);
  const mixed = [...own, ...walk(300, 40 * MINUTE, 'Y')].sort((a, b) => a.time - b.time);
  const expected = JSON.stringify(await run(own, options));
  for (const size of [1, 17]) {
    expect(JSON.stringify((await run(mixed, options, size)).filter(({ symbol }) => symbol === 'X'))).toBe(
      expected,
    );
  }
});

it('gives the same from its two halves, and starts afresh on each subscription', async () => {
  const ticks = walk(50, DAY);
  const halves = batches(ticks).pipe(toObservations(), toEstimates());
  const expected = await collect(batches(ticks).pipe(estimate()));
  expect([await collect(halves), await collect(halves)]).toEqual([expected, expected]);
});

it('ends quietly on an empty source, passes errors on, and lets go when cancelled', async () => {
  expect((await collect(EMPTY.pipe(estimate()))).flatMap(({ estimates }) => estimates)).toEqual([]);
  const failing = concat(
    batches(walk(30, DAY)),
    throwError(() => new Error('feed lost')),
  );
  await expect(collect(failing.pipe(estimate()))).rejects.toThrow('feed lost');
  let open = true;
  concat(new Observable(() => () => (open = false)), NEVER)
    .pipe(estimate())
    .subscribe()
    .unsubscribe();
  expect(open).toBe(false);
});

it('rejects symbols past the limit and goes on with the others', async () => {
  const ticks = ['A', 'B', 'C', 'A'].map((symbol, day) => ({ symbol, time: day * DAY, rate: 1 }));
  const output = await collect(of({ ticks, rejects: [] }).pipe(estimate({ maxSymbols: 2 })));
  expect(output.flatMap(({ rejects }) => rejects)).toMatchObject([{ reason: 'too-many-symbols' }]);
  expect(output.at(-1).estimates.map(({ window }) => window.observations)).toEqual([2, 1]);
});

describe('input', () => {
  const ticks = walk(30, DAY);
  const at = (write) => ticks.map((tick) => ({ ...tick, time: write(new Date(tick.time)) }));
  const outputOf = async (inputs) => {
    const output = await collect(from(inputs).pipe(estimate()));
    return [output.flatMap(({ estimates }) => estimates), output.flatMap(({ rejects }) => rejects)];
  };

  it.each([
    ['single ticks', ticks],
    ['an array', [ticks]],
    ['ISO dates', at((date) => date.toISOString().slice(0, 10))],
    ['ISO times in a batch without rejects', [{ ticks: at((date) => date.toISOString()) }]],
    ['Dates', at((date) => date)],
  ])('may be %s', async (_, inputs) => {
    expect(await outputOf(inputs)).toEqual([await run(ticks), []]);
  });

  it('that is no valid tick is rejected with its cause', async () => {
    const bad = [{ time: '01/02/2024' }, { time: 1_700_000_000 }, { time: new Date(NaN) }, { rate: NaN }];
    const [estimates, rejects] = await outputOf([
      ...bad.map((part) => ({ ...ticks[0], ...part })),
      {
        ticks: [
          null,
          { ...ticks[0], time: 1e18 },
          { ...ticks[0], time: 1n },
          { ...ticks[0], rate: 1e60 },
          ...ticks,
        ],
      },
    ]);
    expect(estimates).toEqual(await run(ticks));
    expect(rejects.map(({ reason }) => reason)).toEqual([
      'bad-time',
      'bad-time',
      'bad-time',
      'bad-rate',
      'unreadable',
      'bad-time',
      'bad-time',
      'bad-rate',
    ]);
  });

  it('that is no tick at all says what is wanted', async () => {
    await expect(outputOf([5.25])).rejects.toThrow('expected ticks such as { symbol, time, rate }');
  });
});

describe('options', () => {
  it('apply per symbol, over the common ones', () => {
    const config = resolvePipeline({ halfLife: '1h', symbols: { A: { window: 500 } } });
    expect(['A', 'B'].map((symbol) => config.forSymbol(symbol).settings.window)).toEqual([
      { count: 500 },
      { halfLife: HOUR },
    ]);
  });

  it('are hashed by what shapes the figures, not by how they were spelt', () => {
    const hash = (options, mode) => resolvePipeline(options, mode).forSymbol('X').hash;
    expect(hash({}, { live: true })).toBe(hash({ window: '1440', unit: 'bp' }));
    expect(hash({ window: '1y' })).toBe(hash({ window: '12mo' }));
    expect(hash({ threshold: 0.1, kernel: 'gaussian' })).toBe(hash({}));
    expect(hash({ with: 'yields', unit: 'bp' })).not.toBe(hash({ with: 'yields', unit: 'percent' }));
    expect(hash({ window: '1y' })).not.toBe(hash({ window: '2y' }));
  });

  it.each([
    [{ window: '5 years' }, /^--window "5 years": expected a span/],
    [{ window: '1y', halfLife: '1y' }, /--window and --half-life/],
    [{ windw: '1y' }, /unknown option "windw"/],
    [{ symbols: { A: { step: '0m' } } }, /^symbol "A": --step/],
  ])('%j are refused at once', (options, message) => {
    expect(() => estimate(options)).toThrow(UsageError);
    expect(() => estimate(options)).toThrow(message);
  });
});
