import { DAY, MINUTE, seededRandom, type WindowSpec } from '@driftline/core';
import { expectFigures } from '@driftline/core/contract-suite';
import { censoredNormalModel, fitEm } from '@driftline/em';
import { estimateSchema } from '../record/estimate.ts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { estimateRates, simulate } from '../index.ts';
import { windowFigures } from '../test-window.ts';

const fields = estimateSchema.pick({ regimes: true, floor: true, durations: true, covariates: true }).strip();
const read = (rates, options = {}) => estimateRates(rates, { ...options, models: 'none' });
const codes = ({ notes }, field) =>
  notes.filter((note) => note.field.startsWith(field)).map(({ code }) => code);
const walk = (moves: number[], level = 5) => [level, ...moves.map((move) => (level += move))];
const numbers = (value) =>
  typeof value === 'number' || value === null
    ? [value]
    : typeof value === 'object'
      ? Object.values(value).flatMap(numbers)
      : [];

/** The sections over a window of rates, with a covariate and with gaps before the positions in `gaps`. */
function readWindow(
  rates,
  options,
  { spec = 'all' as WindowSpec, volume = [] as number[], gaps = [] as number[] },
) {
  return windowFigures(
    rates,
    { ...options, models: 'none' },
    { spec, volume, opens: (at) => gaps.includes(at) },
  );
}

/** Quotes in whole basis points, held at zero, whose moves grow with a volume that is missing after rises. */
function market(length: number) {
  const { normal, uniform } = seededRandom(1);
  let shadow = 0.5;
  const volume = [NaN];
  const rates = [shadow];
  while (rates.length < length) {
    const [flow, scale] = [normal(), uniform() < 0.8 ? 0.03 : 0.12];
    const move = 0.02 * (0.5 - shadow) + 0.02 * flow + scale * normal();
    rates.push(Math.max(Math.round(100 * (shadow += move)) / 100, 0));
    volume.push(uniform() < (rates.at(-1)! > rates.at(-2)! ? 0.7 : 0.1) ? NaN : flow);
  }
  return { rates, volume };
}

describe('regimes', () => {
  it('tells one jump from a calm regime', () => {
    const { regimes } = read(walk([...Array.from({ length: 100 }, (_, at) => (at % 2 ? 0.05 : -0.05)), 1]));
    const [calm, jump] = regimes!.components;
    expect(regimes!.components.map(({ name }) => name)).toEqual(['calm', 'jump']);
    expect(calm.vol).toBeCloseTo(0.05 * Math.sqrt(252), 2);
    expect(101 * jump.weight).toBeCloseTo(1, 0);
    expect(jump.probability).toBeCloseTo(1, 6);
  });

  it('counts unchanged quotes apart, even through rounding error', () => {
    const still = Array.from({ length: 51 }, (_, at) => (at % 2 ? 0.1 + 0.2 : 0.3));
    const { regimes } = read([...still, 0.05, 0.3, 0.8]);
    expect(regimes!.components).toHaveLength(1);
    expectFigures(
      [regimes!.unchangedShare, regimes!.components[0].vol],
      [50 / 53, Math.sqrt(0.125 * 252)],
      1e-9,
    );
  });

  it("adds up to the window's mean and mean squared move", () => {
    const { rates } = market(3000);
    const { regimes, vol } = read(rates);
    const total = (of) =>
      (1 - regimes!.unchangedShare) * regimes!.components.reduce((sum, c) => sum + c.weight * of(c), 0);
    const drift = (252 * (rates.at(-1)! - rates[0])) / 2999;
    expectFigures([total((c) => c.vol ** 2), total((c) => c.mean)], [vol!.value ** 2, drift], 1e-4);
  });

  it('says since when a regime has lasted, and keeps it across a gap', () => {
    const { normal } = seededRandom(1);
    const rates = walk(Array.from({ length: 1060 }, (_, at) => normal() * (at < 1000 ? 0.01 : 0.04)));
    const gapped = rates.map((rate, at) => (at < 1050 ? rate : rate + 3));
    const { state, since, components } = readWindow(gapped, {}, { gaps: [1050] }).regimes;
    expect(state).toBe('stressed');
    expect(Date.parse(since) / DAY).toBeGreaterThan(1000);
    expect(Date.parse(since) / DAY).toBeLessThan(1012);
    expect(components.map(({ name }) => name)).toEqual(['calm', 'stressed']);
    expect(components[0].stay).toBeGreaterThan(100);
  });

  it('slides by dropping what the chain made of the moves that left', () => {
    const { normal } = seededRandom(1);
    const rates = walk(Array.from({ length: 3000 }, (_, at) => normal() * (at % 150 < 100 ? 0.01 : 0.03)));
    const sumsOf = (length: number, spec: WindowSpec, moves: number) => {
      const [{ weight, mean, vol }] = readWindow(rates.slice(0, length), {}, { spec }).regimes.components;
      expect(weight).toBeCloseTo(2 / 3, 1);
      return [1, mean, vol ** 2].map((each) => moves * weight * each);
    };
    const [whole, left] = [sumsOf(3001, 'all', 3000), sumsOf(2001, 'all', 2000)];
    const kept = whole.map((sum, at) => sum - left[at]);
    expectFigures(sumsOf(3001, { count: 1001 }, 1000), kept, 1e-9);
  });

  it('gives moves of one size the error of as many normal ones', () => {
    const ticks = Array.from({ length: 500 }, (_, at) => (at % 10 ? 0 : 0.01));
    const [{ vol, volSe }] = read(walk(ticks)).regimes.components;
    expect(volSe / vol).toBeCloseTo(1 / Math.sqrt(2 * 50), 9);
  });

  it('parses as it was stored before it had a state', () => {
    const { state, since, components, ...rest } = read(market(300).rates).regimes;
    expect([state, since]).not.toContain(undefined);
    const regimes = {
      ...rest,
      components: components.map((component) => ({ ...component, stay: undefined })),
    };
    expect(fields.safeParse(JSON.parse(JSON.stringify({ regimes }))).error).toBeUndefined();
  });

  it('is withheld for a pinned rate, and for quotes that only bounce', () => {
    const { uniform } = seededRandom(1);
    const bouncing = Array.from({ length: 2000 }, () => (uniform() < 0.5 ? 5 : 5.01));
    expect(codes(read(Array(500).fill(5)), 'regimes')).toEqual(['few-moves']);
    expect(codes(read(bouncing, { stepsPerYear: (365 * DAY) / MINUTE }), 'regimes')).toEqual(['quote-noise']);
  });
});

it('reads spikes that undo themselves as a regime, not as bounce', () => {
  const { uniform, normal } = seededRandom(1);
  const spiked = simulate({ length: 5000, stepsPerYear: 8760 }).map((rate) =>
    uniform() < 0.02 ? rate + normal() : rate,
  );
  const estimate = read(spiked, { stepsPerYear: 8760 });
  expect(codes(estimate, 'regimes')).toEqual(['spikes']);
  expect(estimate.regimes!.components[0].vol).toBeCloseTo(1, 1);
});

describe('floor', () => {
  it('is a Tobit fit on the single moves, less the bias of β', () => {
    const rates = simulate({ length: 5000, params: { alpha: 0.2, beta: 2 }, start: 0.2 }).map((r) =>
      Math.max(r, 0),
    );
    const starts = [...rates.keys()].filter((at) => at < rates.length - 1 && rates[at] > 0);
    const columns = [(at) => rates[at + 1], (at) => (rates[at + 1] > 0 ? 0 : -1), (at) => rates[at]];
    const fit = fitEm(censoredNormalModel(['level']), { columns: columns.map((of) => starts.map(of)) });
    const [intercept, rho, sigma] = fit.params!;
    const beta = -252 * Math.log(rho);
    const floor = read(rates, { floor: 0 }).floor!;
    expectFigures([floor.vol!.value], [sigma * Math.sqrt((2 * beta) / (1 - rho * rho))], 1e-4);
    // The bias that is taken out of β is under one standard error on so long a path.
    const error = 252 * fit.standardErrors![1];
    expect(floor.beta!.value).toBeLessThan(beta);
    expect(floor.beta!.value).toBeGreaterThan(beta - error);
    expect((floor.beta!.high! - floor.beta!.low!) / (2 * 1.96 * error)).toBeCloseTo(1, 0);
    expect(floor.alpha!.value).toBeCloseTo(intercept / (1 - rho), 1);
    expect(floor.censoredShare).toBeCloseTo(rates.slice(1).filter((rate) => rate === 0).length / 4999, 12);
  });

  it('gives what `drift` and `vol` do when the floor is never reached, even if vol clusters', () => {
    const { normal } = seededRandom(1);
    const rates = walk(Array.from({ length: 2000 }, (_, day) => (day % 500 < 100 ? 0.09 : 0.03) * normal()));
    const { floor, drift, vol } = read(rates, { floor: -100 });
    expect(floor).toMatchObject({ alpha: drift.alpha, beta: drift.beta, censoredShare: 0 });
    const ends = ({ value, low, high }) => [value, low, high];
    expectFigures(ends(floor!.vol!), ends(vol!), 5e-3);
  });

  it('is no surer of β for years spent on the floor, when the level has spikes', () => {
    const { normal } = seededRandom(1);
    const cuts = [1, 0.75, 0.5, 0.25].flatMap((target) => Array(25).fill(target));
    const rates = [...cuts, ...Array(1160).fill(-1)].map((target) => Math.max(target + 0.1 * normal(), 0));
    const { floor, drift } = read(rates, { floor: 0 });
    // `drift` counts all five years, of which a twelfth lie above the floor.
    expect(floor!.beta!.low).toBeLessThan(drift.beta!.low! / Math.sqrt(12));
  });

  it('has only the share when everything is censored, and says if the floor is broken', () => {
    const pinned = read(Array(100).fill(0.25), { floor: 0.25 });
    expect(pinned.floor).toEqual({ level: 0.25, alpha: null, beta: null, vol: null, censoredShare: 1 });
    expect(codes(pinned, 'floor')).toEqual(['few-moves']);
    expect(codes(read(market(500).rates, { floor: 0.1 }), 'floor')).toContain('below-floor');
  });
});

describe('durations', () => {
  const held = (...spells: [level: number, steps: number][]) =>
    spells.flatMap(([level, steps]) => Array(steps).fill(level));
  const policy = held([5.1, 10], [5.35, 20], [5.1, 40], [4.6, 16]);

  it("times an administered rate's changes, censoring the current spell", () => {
    const durations = read(policy, { with: 'durations' }).durations!;
    expect(durations).toMatchObject({
      threshold: 0.25,
      spells: 4,
      censored: 1,
      age: 15,
      median: { value: 20 },
    });
    expect(durations.medianRemaining!.value).toBe(5);
    expect(durations.survival.map(({ probability }) => probability.value)).toEqual([1, 1, 1, 0.75, 0.375]);
  });

  it('censors at a gap, and adds small moves up to the threshold', () => {
    const options = { with: 'durations', threshold: 0.05 };
    expect(readWindow(policy, options, { gaps: [30] }).durations).toMatchObject({ spells: 4, censored: 2 });
    expect(read(walk(Array(100).fill(0.01)), options).durations).toMatchObject({
      spells: 20,
      median: { value: 5 },
    });
  });

  it('says when every spell is censored, and when the window is cut', () => {
    const estimate = read(Array(50_001).fill(5), { with: 'durations', threshold: 1 });
    expect(estimate.durations).toMatchObject({ spells: 1, censored: 1, median: null });
    expect(codes(estimate, 'durations')).toEqual(['window-cut', 'all-censored']);
  });
});

describe('covariates', () => {
  const { rates, volume } = market(6000);

  it.each(['move', 'size', 'rise', 'change'])(
    'finds for the %s what it would with nothing missing',
    (outcome) => {
      const { normal, uniform } = seededRandom(2);
      const all = Array.from({ length: 4000 }, () => Math.exp(0.5 * normal()));
      const moves = all.map((size) => Math.round(size + 2 * size * normal()) / 100);
      const some = all.map((size, at) => (uniform() < (moves[at] > 0.01 ? 0.7 : 0.1) ? NaN : size));
      const [whole, meanScore, hotDeck] = [
        [all, 'mean-score'],
        [some, 'mean-score'],
        [some, 'hot-deck'],
      ].map(
        ([known, impute]) =>
          readWindow(
            walk(moves),
            { with: 'covariates', outcome, impute },
            { volume: [NaN, ...(known as number[])] },
          ).covariates!.effects[0],
      );
      for (const { slope } of [meanScore, hotDeck]) {
        expect(Math.abs(slope.value - whole.slope.value)).toBeLessThan(2 * slope.se!);
      }
      if (outcome === 'move')
        expect(whole.slope.value - meanScore.completeCases!).toBeGreaterThan(3 * whole.slope.se!);
    },
  );

  it('notes the bias when no complete move is like the incomplete ones', () => {
    const blind = volume.map((value, at) => (rates[at] > rates[at - 1] ? NaN : value));
    expect(codes(readWindow(rates, { with: 'covariates' }, { volume: blind }), 'covariates')).toEqual([
      'e-step-bias',
    ]);
  });

  it('starts where a covariate was first recorded', () => {
    const start = volume.findIndex((value, at) => at >= 4000 && !Number.isNaN(value));
    const late = readWindow(
      rates,
      { with: 'covariates' },
      { volume: volume.map((value, at) => (at < start ? NaN : value)) },
    );
    const alone = readWindow(
      rates.slice(start - 1),
      { with: 'covariates' },
      { volume: volume.slice(start - 1) },
    );
    expect(late.covariates).toEqual(alone.covariates);
    expect(codes(late, 'covariates')).toContain('window-cut');
  });

  it('says why there is nothing to fit', () => {
    expect(codes(read(rates, { with: 'covariates' }), 'covariates')).toEqual(['no-covariates']);
    expect(codes(readWindow(rates, { with: 'covariates' }, {}), 'covariates')).toEqual(['unused-covariate']);
  });
});

describe('all four', () => {
  const { rates, volume } = market(4000);
  const options = { with: 'durations,covariates', floor: 0 };

  it('slide to what a fresh run gives', () => {
    const slid = readWindow(rates.with(700, 5e7), options, { spec: { count: 1500 }, volume });
    const fresh = readWindow(rates.slice(-1500), options, { volume: volume.slice(-1500) });
    expect(Object.values(fields.parse(fresh))).not.toContain(null);
    expectFigures(numbers(fields.parse(slid)), numbers(fields.parse(fresh)), 1e-6);
  });

  it.each([0.01, 100])('scale with the unit, by %d', (unit) => {
    const [plain, scaled] = [1, unit].map((by) => {
      const all = readWindow(
        rates.map((rate) => rate * by),
        options,
        { volume, spec: { halfLife: 1000 * DAY } },
      );
      const { regimes, floor, durations, covariates } = all;
      const sized = [
        regimes!.components.map(({ mean, vol }) => [mean, vol]),
        floor!.alpha,
        floor!.vol,
        durations!.threshold,
        covariates!.effects,
      ];
      const free = [regimes!.components.map(({ weight }) => weight), floor!.beta, durations!.survival];
      return [...numbers(sized).map((value) => value && value / by), ...numbers(free)];
    });
    expectFigures(scaled, plain, 1e-5);
  });

  it('give valid figures, or null with a note, on any rates', () => {
    const level = fc.oneof(
      fc.constantFrom(0, 0.01, 5, 5.01),
      fc.double({ min: -1e12, max: 1e12, noNaN: true }),
    );
    const spec = fc.constantFrom<WindowSpec>('all', { halfLife: DAY / 50 }, { halfLife: 20 * DAY });
    const outcome = fc.constantFrom('move', 'rise');
    const levels = fc.array(level, { minLength: 1, maxLength: 120, size: 'max' });
    const valid = fc.property(levels, spec, outcome, (some, spec, outcome) => {
      const estimate = readWindow(some, { ...options, outcome }, { spec, volume });
      for (const [field, value] of Object.entries(fields.parse(estimate))) {
        if (value === null) expect(codes(estimate, field)).not.toEqual([]);
      }
      if (estimate.floor?.beta === null) expect(codes(estimate, 'floor')).not.toEqual([]);
    });
    fc.assert(valid, { seed: 1, numRuns: 300 });
  });
});

it("calls a policy rate's rare steps jumps, not calm", () => {
  const steps = Array.from({ length: 2000 }, (_, day) => (day % 50 ? 0 : day % 150 ? 0.25 : -0.25));
  expect(read(walk(steps)).regimes.components.map(({ name }) => name)).toEqual(['jump']);
});
