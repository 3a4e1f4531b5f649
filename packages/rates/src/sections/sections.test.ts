// The laws that every section keeps, found from the declarations.
import { DAY, MINUTE, seededRandom } from '@driftline/core';
import { parseOptions, UsageError } from '@driftline/schema';
import { describe, expect, it } from 'vitest';
import { fieldsOf, planOf } from '../plan.ts';
import { commonNotes } from '../record/common-notes.ts';
import { declarations, estimateSchema } from '../record/estimate.ts';
import { rateOptions, sections } from '../settings.ts';
import { simulate } from '../simulation/simulate.ts';
import { windowFigures } from '../test-window.ts';

const { normal, uniform } = seededRandom(5);
const quoted = (rates) => rates.map((rate) => Math.round(100 * rate) / 100);
const daily = quoted(simulate({ model: 'cir', length: 2600, degreesOfFreedom: 4, substeps: 1 }));
const volume = Array.from(daily, () => (uniform() < 0.2 ? NaN : normal()));
const minutes = { step: MINUTE, stepsPerYear: 525_600, opens: (index) => index % 700 === 0 };
const smooth = simulate({ length: 2600, stepsPerYear: 525_600 });

const feeds = {
  'daily quotes, more than are held': [daily, { volume }],
  'daily quotes under a half-life': [daily, { volume, spec: { halfLife: 200 * DAY } }],
  'minutes with closures': [smooth, { ...minutes, volume }],
  'bouncing minutes': [smooth.map((rate) => (Math.floor(rate * 200) + Math.round(uniform())) / 200), minutes],
  'a flat rate': [Array(100).fill(5), {}],
  'three rates': [[5, 5.1, 5.3], {}],
};
const everything = {
  with: 'all',
  unit: 'percent',
  floor: 4,
  drift: 'fgls',
  maturities: '1y',
  horizons: '1mo',
  expiries: '1mo',
};
const figuresSchema = estimateSchema.omit({
  version: true,
  symbol: true,
  time: true,
  sequence: true,
  config: true,
  final: true,
  unit: true,
  window: true,
});
const ofOneSeries = sections.filter((section) => !fieldsOf(section).includes('basket'));
const notesOn = (fields, { notes }) => notes.filter(({ field }) => fields.includes(field.split('.')[0]));

it('pairs each declaration with one section', () => {
  expect(sections.map(({ declaration }) => declaration)).toEqual(declarations);
  expect(new Set(declarations.map(({ order }) => order)).size).toBe(declarations.length);
});

describe.each(Object.entries(feeds))('on %s', (_, [rates, trial]) => {
  const full = windowFigures(rates, everything, trial);

  it.each(ofOneSeries.map((section) => [fieldsOf(section), section]))(
    '%s alone equals the full run',
    (fields, section) => {
      // With no other section on offer, only the statistics that it declares are there to read.
      const alone = windowFigures(rates, everything, { ...trial, sections: [section] });
      const only = windowFigures(rates, { ...everything, only: fields }, trial);
      for (const figures of [alone, only]) {
        for (const field of fields) expect(figures[field]).toEqual(full[field]);
        expect(notesOn(fields, figures)).toEqual(notesOn(fields, full));
      }
      expect(figuresSchema.parse(only).only).toEqual([...new Set(['level', ...fields])]);
      const codes = Object.keys({ ...commonNotes, ...section.declaration.notes });
      for (const { code } of notesOn(fields, full)) expect(codes).toContain(code);
    },
  );

  it('gives the default fields whatever else is asked for', () => {
    const { notes, ...plain } = windowFigures(rates, { drift: 'fgls' }, trial);
    expect(full).toMatchObject(plain);
    expect(full.notes).toEqual(expect.arrayContaining(notes));
  });
});

it('gives a flat rate one code for being flat', () => {
  const { notes } = windowFigures(Array(100).fill(5), {});
  expect(
    notes.filter(({ code }) => code.startsWith('constant')).map(({ field, code }) => `${field} ${code}`),
  ).toEqual(['drift', 'curve', 'smile', 'models'].map((field) => `${field} constant-rate`));
});

describe('--only', () => {
  it('says why a field is null, though the note is on another of its section', () => {
    const { notes } = windowFigures(Array(100).fill(5), { only: 'current' });
    expect(notes).toMatchObject([{ code: 'constant-rate', field: 'curve' }]);
  });

  it('leaves the other fields empty, even those that were needed', () => {
    const figures = windowFigures(daily, { only: 'yields', unit: 'percent' });
    expect(figures).toMatchObject({
      vol: null,
      volByHorizon: [],
      curve: null,
      models: {},
      drift: { beta: null },
    });
    expect(figures.yields).not.toBeNull();
    expect(notesOn(['yields'], figures)).toEqual(figures.notes);
  });

  it.each([
    ['floor', '--only floor needs --floor'],
    ['pinnedDrift', '--only pinnedDrift needs --drift'],
    ['yields', 'needs --unit'],
    ['volatility', 'expected some of level, drift, vol'],
  ])('%s is refused with its cause', (only, message) => {
    expect(() => windowFigures(daily, { only })).toThrow(UsageError);
    expect(() => windowFigures(daily, { only })).toThrow(message);
  });
});

describe('what makes `config`', () => {
  /** A value for each option that is not its default. */
  const changes = {
    unit: 'bp',
    forecastSteps: 5,
    events: [100, 200, 300].map((day) => ({ time: day * DAY, kind: 'meeting' })),
    with: 'durations',
    only: 'level',
    kernel: 'epanechnikov',
    bandwidth: 0.3,
    grid: '4,5',
    smoother: 'local-linear',
    lowerEdge: 5,
    upperEdge: 6,
    drift: 'ols',
    diffusion: 'density-matching',
    stantonOrder: 2,
    blend: 0.123,
    momentLevels: 4,
    momentLag: 5,
    weights: 'gasser-muller',
    models: 'merton',
    moments: 'euler',
    gmm: 'two-step',
    fix: 'beta=0.03',
    shift: 1,
    floor: 5.2,
    threshold: 0.07,
    covariate: 'other',
    outcome: 'size',
    impute: 'hot-deck',
    priceOn: 'vasicek',
    riskPrice: -0.2,
    maturities: '2y',
    horizons: '2mo',
    quantiles: 0.1,
    expiries: '2mo',
    strikes: 5,
  };
  const rates = daily.subarray(0, 500);
  const shapeOf = (options) => {
    const { fields, shaping } = planOf(parseOptions(rateOptions, options));
    return JSON.stringify([fields, shaping]);
  };

  it('is tried here for every option', () => {
    expect(['window', 'halfLife', ...Object.keys(changes)].sort()).toEqual(Object.keys(rateOptions).sort());
  });

  it.each([
    {},
    { models: 'none' },
    { models: 'vasicek' },
    { drift: 'kernel-gmm', models: 'none' },
    { drift: 'stanton', models: 'none' },
    { with: 'durations,covariates', floor: 4 },
    { with: 'yields', unit: 'percent', maturities: '1y', horizons: '1mo' },
    { only: 'curve,impliedSmile', unit: 'percent', expiries: '1mo' },
    { only: 'models' },
  ])('changes exactly when the figures do, from %j', (base) => {
    const figuresOf = (options) =>
      JSON.stringify(windowFigures(rates, options, { volume }), (key, value) =>
        key === 'decimal' ? undefined : value,
      );
    const figures = figuresOf(base);
    const disagreeing = Object.entries(changes).filter(([name, value]) => {
      const options = { ...base, [name]: value };
      return (shapeOf(options) === shapeOf(base)) !== (figuresOf(options) === figures);
    });
    expect(disagreeing).toEqual([]);
  });
});
