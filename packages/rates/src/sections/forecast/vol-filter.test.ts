import { DAY, HOUR, MINUTE, normalQuantile, seededRandom } from '@driftline/core';
import { describe, expect, it } from 'vitest';
import type { Forecast } from './forecast.ts';
import type { Observation } from './input.ts';
import { DEFAULT_PROBABILITIES } from '../../record/forecast-levels.ts';
import { VolFilter } from './vol-filter.ts';

const DAILY = { step: DAY, intraday: false };
/** With one step a year, a vol is the size of one step. */
const PER_STEP = { stepsPerYear: 1 };
const MONDAY = Date.UTC(2001, 0, 1);

const weekdayTime = (index: number) => MONDAY + (7 * Math.floor(index / 5) + (index % 5)) * DAY;
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const numbersOf = ({ vol, horizons }: Forecast) => [
  ...[vol.value, vol.low!, vol.high!],
  ...horizons.flatMap(({ sd, moves, shortfall }) => [
    sd,
    ...moves,
    ...shortfall.flatMap(({ down, up }) => [down, up]),
  ]),
];

/** A walk from 5,000 whose moves are `move(a Gaussian draw, the index, the time)`. */
function walk(
  count: number,
  move: (z: number, index: number, time: number) => number = (z) => z,
  timeOf = weekdayTime,
): Observation[] {
  const random = seededRandom(1);
  let rate = 5000;
  return Array.from({ length: count }, (_, run) => {
    rate += move(random.normal(), run, timeOf(run));
    return { time: timeOf(run), rate, run };
  });
}

function fed(rows: Observation[], options = DAILY as ConstructorParameters<typeof VolFilter>[0]) {
  const filter = new VolFilter(options);
  for (const row of rows) filter.update(row);
  return filter;
}

function read(filter: VolFilter, options: Parameters<VolFilter['read']>[0] = PER_STEP) {
  const forecast = filter.read(options);
  if ('ok' in forecast) throw new Error(forecast.message);
  return forecast;
}

/** The forecasts made after each row from `from` on. */
function forecasts(rows: Observation[], from: number, options = DAILY) {
  const filter = fed(rows.slice(0, from), options);
  return rows.slice(from).map((row) => (filter.update(row), { ...read(filter), time: row.time }));
}

function expectNear(value: number, truth: number, share: number) {
  expect(Math.abs(value / truth - 1), `${value} against ${truth}`).toBeLessThan(share);
}

describe('VolFilter on a known truth', () => {
  it('finds the vol, quantiles and shortfall of a Gaussian walk', () => {
    const all = forecasts(walk(8000), 4000);
    expectNear(mean(all.map(({ vol }) => vol.value)), 1, 0.03);
    [1, 10].forEach((steps, place) => {
      const horizons = all.map(({ horizons }) => horizons[place]);
      const root = Math.sqrt(steps);
      expect(horizons[0].steps).toBe(steps);
      expectNear(mean(horizons.map(({ sd }) => sd)), root, 0.07);
      DEFAULT_PROBABILITIES.forEach((probability, index) => {
        const quantile = mean(horizons.map(({ moves }) => moves[index])) / root;
        expect(Math.abs(quantile - normalQuantile(probability))).toBeLessThan(0.2);
      });
      // φ(1.96) / 0.025
      expectNear(mean(horizons.map(({ shortfall }) => shortfall[0].up)), 2.338 * root, 0.1);
      expectNear(mean(horizons.map(({ shortfall }) => shortfall[0].down)), -2.338 * root, 0.1);
    });
  });

  it('follows a GARCH process, with tail probabilities that are uniform', () => {
    let variance = 1;
    const truth: number[] = [];
    const rows = walk(8000, (z) => {
      const move = Math.sqrt(variance) * z;
      variance = 0.01 + 0.1 * move ** 2 + 0.89 * variance;
      truth.push(Math.sqrt(variance));
      return move;
    });
    const filter = fed(rows.slice(0, 2000));
    const [errors, tails]: number[][] = [[], []];
    for (const row of rows.slice(2000)) {
      filter.update(row);
      errors.push(Math.log(read(filter).horizons[0].sd / truth[row.run]) ** 2);
      tails.push(filter.surprise!.tailProbability);
    }
    const spread = mean(truth.map((sd) => Math.log(sd) ** 2)) - mean(truth.map(Math.log)) ** 2;
    expect(mean(errors)).toBeLessThan(0.15 * spread);
    for (const tail of [0.01, 0.05, 0.25]) {
      const error = Math.sqrt((2 * tail * (1 - 2 * tail)) / tails.length);
      expect(Math.abs(mean(tails.map((each) => Number(each < tail))) - 2 * tail)).toBeLessThan(3 * error);
    }
  });

  it('gives a move at its own 99% quantile a tail probability of 1%', () => {
    const rows = walk(600);
    const filter = fed(rows);
    const move = read(filter).horizons[0].moves[8];
    filter.update({ time: weekdayTime(600), rate: rows[599].rate + move, run: 600 });
    expect(filter.surprise!.move).toBeCloseTo(move, 9);
    expect(filter.surprise!.tailProbability).toBeCloseTo(0.01, 6);
  });

  it('learns that Mondays are wild, and expects one after a Friday', () => {
    const all = forecasts(
      walk(3000, (z, index) => (index % 5 === 0 ? 2 * z : z)),
      2000,
    );
    const after = (weekday: number) =>
      mean(
        all
          .filter(({ time }) => new Date(time).getUTCDay() === weekday)
          .map(({ horizons }) => horizons[0].sd),
      );
    expectNear(after(5) / after(2), 2, 0.15);
  });

  it('expects a spike on the last business day of a month, and expects it to fade', () => {
    const endsMonth = (index: number) =>
      new Date(weekdayTime(index)).getUTCMonth() !== new Date(weekdayTime(index + 1)).getUTCMonth();
    const rows = walk(4000, (z, index) => z + 4 * (Number(endsMonth(index)) - Number(endsMonth(index - 1))));
    const medians = forecasts(rows, 3000).map(({ horizons }) => horizons[0].moves[4]);
    expectNear(mean(medians.filter((_, index) => endsMonth(3001 + index))), 4, 0.25);
    expectNear(mean(medians.filter((_, index) => endsMonth(3000 + index))), -4, 0.25);
  });

  it('learns each kind of event, on its own step and the next', () => {
    const kindsOn = (index: number) =>
      index % 31 === 0 ? ['meeting'] : index % 31 === 12 ? ['release'] : [];
    const rows = walk(3095, (z, index) => z * (index % 31 === 1 ? 5 : index % 31 === 12 ? 3 : 1));
    const filter = fed(rows.map((row) => ({ ...row, events: kindsOn(row.run) })));
    const sdWith = (kinds: string[]) => read(filter, { ...PER_STEP, eventsAt: () => kinds }).horizons[0].sd;
    expectNear(sdWith(['release']) / sdWith([]), 3, 0.2);
    expectNear(sdWith(['meeting']) / sdWith([]), 1, 0.2);
    expect(sdWith(['never seen'])).toBe(sdWith([]));

    const [withMeeting, without] = [['meeting'], []].map((events) => {
      const copy = filter.copy();
      copy.update({ time: weekdayTime(3095), rate: rows[3094].rate + 1, run: 3095, events });
      return read(copy).horizons[0].sd;
    });
    expectNear(withMeeting / without, 5, 0.2);
  });

  it.each([5 * MINUTE, HOUR])('learns the time of day, at steps of %i ms', (step) => {
    const sizeAt = (time: number) => (new Date(time).getUTCHours() < 12 ? 1 : 3);
    const rows = walk(
      9000,
      (z, _, time) => z * sizeAt(time),
      (index) => MONDAY + index * step,
    );
    const all = forecasts(rows, 7000, { step, intraday: true });
    // The last step before each change, when only the clock can tell.
    const before = (hour: number) =>
      mean(
        all.filter(({ time }) => (time + step) % DAY === hour * HOUR).map(({ horizons }) => horizons[0].sd),
      );
    expectNear(before(12), 3, 0.2);
    expectNear(before(0), 1, 0.2);
  });

  it.each([0, 1, 2])(
    'takes a bid-ask bounce of ±%i out of intraday vol, but not out of the next move',
    (bounce) => {
      const random = seededRandom(2);
      const rows = walk(12_000, undefined, (index) => MONDAY + index * MINUTE);
      for (const row of rows) row.rate += random.uniform() < 0.5 ? bounce : -bounce;
      const all = forecasts(rows, 8000, { step: MINUTE, intraday: true });
      expectNear(mean(all.map(({ vol }) => vol.value)), 1, 0.1);
      expect(mean(all.map(({ horizons }) => horizons[0].sd))).toBeGreaterThan(0.95 * Math.hypot(1, bounce));
    },
  );
});

describe('VolFilter as an estimator', () => {
  const rows = walk(1500).map((row) => ({ ...row, events: row.run % 30 === 0 ? ['meeting'] : [] }));

  it.each([1e-4, 100])('scales with the unit, times %d', (unit) => {
    const rounded = rows.map((row) => ({ ...row, rate: Math.round(row.rate) }));
    const scaled = numbersOf(read(fed(rounded.map((row) => ({ ...row, rate: row.rate * unit })))));
    numbersOf(read(fed(rounded))).forEach((value, index) =>
      expect(scaled[index] / unit).toBeCloseTo(value, 5),
    );
  });

  it.each([0, 7, 700])('continues bit for bit from a snapshot or a copy after %i rows', (cut) => {
    const original = fed(rows.slice(0, cut));
    const stored = JSON.stringify(original.snapshot());
    const restored = fed(rows.slice(0, 50));
    restored.restore(JSON.parse(stored));
    const whole = fed(rows);
    for (const filter of [restored, original.copy()]) {
      for (const row of rows.slice(cut)) {
        filter.update(row);
        filter.read(PER_STEP);
      }
      expect(filter.snapshot()).toEqual(whole.snapshot());
      expect(read(filter)).toEqual(read(whole));
    }
    expect(JSON.stringify(original.snapshot())).toBe(stored);
  });

  it.each([DAILY, { step: MINUTE, intraday: true }])(
    'stores under 10 KB with steps of $step ms',
    (options) => {
      const timed = rows.map((row) => ({ ...row, time: MONDAY + row.run * options.step }));
      expect(JSON.stringify(fed(timed, options).snapshot()).length).toBeLessThan(10_000);
    },
  );

  it('gives the horizons and probabilities asked for', () => {
    // Near zero, so that a policy cycle adds little to the walk's own spread.
    const nearZero = rows.map((row) => ({ ...row, rate: row.rate - rows[1499].rate }));
    const forecast = read(fed(nearZero, { ...DAILY, horizons: [63, 1], probabilities: [0.1, 0.9] }));
    expect(forecast.probabilities).toEqual([0.1, 0.9]);
    expect(forecast.horizons.map(({ steps }) => steps)).toEqual([63, 1]);
    const [low, high] = forecast.horizons[0].moves;
    expectNear(high - low, 2 * 1.282 * Math.sqrt(63), 0.3);
  });

  it('refuses bad options, bad observations and a snapshot of other horizons, and keeps its state', () => {
    expect(() => new VolFilter({ ...DAILY, step: 0 })).toThrow(/step/);
    expect(() => new VolFilter({ ...DAILY, horizons: [1.5] })).toThrow(/horizons/);
    expect(() => new VolFilter({ ...DAILY, probabilities: [1] })).toThrow(/probabilities/);
    const filter = fed(rows.slice(0, 100));
    const before = filter.snapshot();
    expect(() => filter.update({ ...rows[100], rate: NaN })).toThrow(/rate is NaN/);
    expect(() => filter.update({ ...rows[100], time: NaN })).toThrow(/time must be/);
    expect(() => filter.update({ ...rows[100], run: -1 })).toThrow(/run is -1/);
    expect(() => filter.update(rows[99])).toThrow(/not after/);
    expect(() => filter.read({ stepsPerYear: 0 })).toThrow(/stepsPerYear/);
    expect(() => filter.restore(new VolFilter({ ...DAILY, horizons: [5] }).snapshot())).toThrow(/horizons/);
    expect(filter.snapshot()).toEqual(before);
  });
});

describe('VolFilter on awkward series', () => {
  it('needs 20 moves', () => {
    expect(fed([]).read(PER_STEP)).toMatchObject({ ok: false, reason: 'short-history' });
    expect(fed(walk(20)).read(PER_STEP)).toMatchObject({ ok: false, reason: 'short-history' });
    const { vol } = read(fed(walk(21)));
    expect([vol.low! < 1, vol.high! > 1]).toEqual([true, true]);
  });

  it('gives no forecast for a constant rate or a policy rate, and a sound one once the rate floats', () => {
    const rarely = { ok: false, reason: 'rarely-moves' };
    expect(fed(walk(500, () => 0)).read(PER_STEP)).toMatchObject(rarely);
    const rows = walk(3250, (z, index) => (index >= 3000 ? z : index % 40 === 0 ? 25 * Math.sign(z) : 0));
    const pegged = fed(rows.slice(0, 3000));
    expect(pegged.read(PER_STEP)).toMatchObject(rarely);
    expect(pegged.surprise).toBeNull();
    expectNear(read(fed(rows)).horizons[0].moves[7], 1.96, 0.4);
  });

  it('stays finite while a rate comes to a standstill', () => {
    const rows = walk(3000, (z, index) => (index < 500 ? z : 0));
    const still = read(fed(rows.slice(0, 1500)));
    expect(numbersOf(still).every(Number.isFinite)).toBe(true);
    expect(still.vol.value).toBeLessThan(0.1);
    expect(fed(rows).read(PER_STEP)).toMatchObject({ reason: 'rarely-moves' });
  });

  it.each([MINUTE, HOUR, DAY, 7 * DAY])(
    'stays finite and ordered as the moves change size and kind, at %i ms',
    (step) => {
      const random = seededRandom(step);
      const pick = <Item>(items: Item[]) => items[Math.floor(random.uniform() * items.length)];
      const kinds = [
        () => random.normal(),
        () => 0,
        () => 1,
        () => pick([-1, 1]),
        () => random.normal() / random.normal(),
      ];
      let forecastsRead = 0;
      for (let path = 0; path < 5; path++) {
        const filter = new VolFilter({ step, intraday: step < DAY });
        let [rate, size, draw] = [0, 1, kinds[0]];
        for (let run = 0; run < 1000; run++) {
          if (random.uniform() < 0.02)
            [rate, size, draw] = [pick([0, rate]), pick([1e-200, 1e-15, 1e-3, 1, 1e9]), pick(kinds)];
          rate += size * draw();
          filter.update({ time: MONDAY + run * step, rate, run });
          const forecast = run % 10 === 0 ? filter.read(PER_STEP) : null;
          if (!forecast || 'ok' in forecast) continue;
          forecastsRead++;
          expect(numbersOf(forecast).every(Number.isFinite)).toBe(true);
          for (const { moves } of forecast.horizons) expect(moves).toEqual(moves.toSorted((a, b) => a - b));
        }
      }
      expect(forecastsRead).toBeGreaterThan(250);
    },
  );

  it('takes no move across a gap, and starts its means afresh after a long one', () => {
    const rows = walk(1100, (z, index) => (index > 1000 ? 5 * z : z));
    const resumed = (days: number, count: number) =>
      fed([
        ...rows.slice(0, 1000),
        ...rows
          .slice(1000, 1000 + count)
          .map(({ time, rate }, run) => ({ time: time + days * DAY, rate: rate + 900, run })),
      ]);
    expect(resumed(14, 1).surprise).toBeNull();
    expectNear(read(resumed(14, 1)).vol.value, 1, 0.2);
    expect(resumed(700, 10).read(PER_STEP)).toMatchObject({ reason: 'short-history' });
    expectNear(read(resumed(700, 30)).vol.value, 5, 0.3);
  });

  it.each([
    ['a jump among the first moves', (index: number) => (index >= 3 ? 1e5 : 0)],
    ['a jump', (index: number) => (index >= 1500 ? 1e5 : 0)],
    ['a spike', (index: number) => (index === 1500 ? 1e5 : 0)],
  ])('is within a third of the undisturbed forecast a year after %s of 100,000 moves', (_, shift) => {
    const clean = walk(1750);
    const [disturbed, undisturbed] = [
      clean.map((row) => ({ ...row, rate: row.rate + shift(row.run) })),
      clean,
    ].map((rows) => {
      const { vol, horizons } = read(fed(rows));
      return [
        vol.value,
        vol.high!,
        ...horizons.flatMap(({ sd, moves, shortfall }) => [sd, moves[8], shortfall[0].up]),
      ];
    });
    disturbed.forEach((value, index) => expectNear(value, undisturbed[index], 1 / 3));
  });
});
