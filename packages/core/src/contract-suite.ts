import { describe, expect, it } from 'vitest';
import type { Columns, Estimator, MergeableEstimator } from './estimator.ts';
import { type Random, seededRandom } from './random.ts';
import { Rolling } from './rolling.ts';

export interface Contract<Row extends number[], Reading> {
  create: () => Estimator<Row, Reading>;
  /** Typical rows; a few hundred is plenty. */
  sample: (random: Random) => Row[];
  /** The figures of a reading to compare, or null where the estimator declines. */
  figures: (reading: Reading) => (number | null)[] | null;
  /** The same figures by an independent batch formula. */
  batch: (rows: Row[], weights: number[]) => (number | null)[] | null;
  /** A row with `by` added to its level, and the positions of the figures that this must leave unchanged. */
  offset?: { shift: (row: Row, by: number) => Row; unchanged: number[] };
  /** Allowed error against the batch formula, as a share of max(1, |figure|). Default 1e-9. */
  tolerance?: number;
  /** The shortest prefix to compare, and the stride between those that are. Both default to 1. */
  shortest?: number;
  stride?: number;
}

/** Fails unless two lists of figures agree: nulls in the same places, numbers within `tolerance`. */
export function expectFigures(
  actual: (number | null)[] | null,
  expected: (number | null)[] | null,
  tolerance: number,
): void {
  const matched = actual?.map((value, index) => {
    const wanted = expected?.[index];
    if (value === null || typeof wanted !== 'number') return value;
    expect(value).not.toBeNaN();
    return Math.abs(value - wanted) <= tolerance * Math.max(1, Math.abs(wanted)) ? wanted : value;
  });
  expect(matched ?? null).toEqual(expected);
}

/** The checks that every estimator passes. Those on merging and windows run if it has `merge`. */
export function describeContract<Row extends number[], Reading>(
  name: string,
  contract: Contract<Row, Reading>,
): void {
  const { create, figures, batch, offset, tolerance = 1e-9, shortest = 1, stride = 1 } = contract;
  const rows = contract.sample(seededRandom(1));
  const half = rows.length >> 1;
  const columnsOf = (some: Row[]): Columns<Row> =>
    rows[0].map((_, field) => Float64Array.from(some, (row) => row[field])) as Columns<Row>;
  const fitted = (some: Row[]): Estimator<Row, Reading> => {
    const estimator = create();
    estimator.updateBatch(columnsOf(some));
    return estimator;
  };
  const expectBatch = (reading: Reading, some: Row[], weights = some.map(() => 1)): void =>
    expectFigures(figures(reading), batch(some, weights), tolerance);

  describe(`${name} keeps the estimator contract`, () => {
    it('reads without NaN before any row', () => {
      expect(figures(fitted([]).read()) ?? []).not.toContain(NaN);
    });

    it('agrees with the batch formula at every prefix', () => {
      const estimator = create();
      rows.forEach((row, index) => {
        estimator.update(...row);
        const length = index + 1;
        if (length >= shortest && length % stride === 0) expectBatch(estimator.read(), rows.slice(0, length));
      });
      expect(figures(estimator.read())).not.toBeNull();
    });

    it.each([1, 7, 100])('gives the same in batches of %i', (size) => {
      const estimator = create();
      for (let from = 0; from < rows.length; from += size) {
        estimator.updateBatch(columnsOf(rows.slice(from, from + size)));
      }
      expectFigures(figures(estimator.read()), figures(fitted(rows).read()), tolerance);
    });

    it('continues bit for bit from a snapshot that went through JSON', () => {
      const original = fitted(rows.slice(0, half));
      const restored = fitted(rows.slice(-3));
      restored.restore(JSON.parse(JSON.stringify(original.snapshot())));
      for (const estimator of [original, restored]) estimator.updateBatch(columnsOf(rows.slice(half)));
      expect(JSON.stringify(restored.read())).toBe(JSON.stringify(original.read()));
    });

    it.each([NaN, Infinity])('refuses %d and stays as it was', (bad) => {
      const estimator = fitted(rows);
      const before = JSON.stringify(estimator.snapshot());
      const row = rows[0].with(0, bad) as Row;
      expect(() => estimator.update(...row)).toThrow(RangeError);
      expect(() => estimator.updateBatch(columnsOf([rows[1], row]))).toThrow(/row 1/);
      expect(JSON.stringify(estimator.snapshot())).toBe(before);
    });

    if (offset) {
      it('keeps its digits a million away from zero', () => {
        const [near, far] = [0, 1e6].map((by) => {
          const all = figures(fitted(rows.map((row) => offset.shift(row, by))).read());
          return offset.unchanged.map((index) => all?.[index] ?? null);
        });
        expect(near).not.toContain(null);
        expectFigures(far, near, Math.max(tolerance, 1e-6));
      });
    }

    if (!('merge' in create())) return;
    type Mergeable = MergeableEstimator<number[], Reading>;

    it('merges as if fitted in sequence', () => {
      const [merged, early, late] = [[], rows.slice(0, half), rows.slice(half)].map(fitted) as Mergeable[];
      const before = JSON.stringify(late.snapshot());
      for (const part of [early, create() as Mergeable, late]) merged.merge(part);
      expectBatch(merged.read(), rows);
      expect(JSON.stringify(late.snapshot())).toBe(before);
    });

    it('agrees with the batch formula in sliding and exponential windows', () => {
      const [sliding, exponential] = [{ count: half }, { halfLife: half }].map(
        (spec) => new Rolling(create as () => Mergeable, spec, { blockSize: Math.ceil(half / 5) }),
      );
      rows.forEach((row, time) => [sliding, exponential].forEach((window) => window.update(time, ...row)));
      expectBatch(sliding.read(), rows.slice(-half));
      const weights = rows.map((_, time) => 2 ** ((time + 1 - rows.length) / half));
      expectBatch(exponential.read(), rows, weights);
    });
  });
}
