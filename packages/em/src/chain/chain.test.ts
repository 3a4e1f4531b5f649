import { seededRandom } from '@driftline/core';
import { describe, expect, it } from 'vitest';
import { ScaleChain } from './scale-chain.ts';
import { SwitchingModel } from './switching-model.ts';

/** Spells of 150 normal values, then 50 that are three times as wide. */
function spells(length, seed = 1) {
  const { normal } = seededRandom(seed);
  return Float64Array.from({ length }, (_, at) => normal() * (at % 200 < 150 ? 1 : 3));
}

function fitted(values) {
  const chain = new ScaleChain();
  chain.updateBatch([Float64Array.from(values)]);
  return chain;
}

it("SwitchingModel's recursion gives the expected counts that a sum over all paths does", () => {
  const model = new SwitchingModel({ regimes: 2, shared: 0 });
  let paths = [{ last: 0, chance: 1, counts: [0, 0, 0, 0] }];
  for (const value of [0.3, -2.5, 4, 0.1, 3, -0.2, 0.5, 2]) {
    const { variances, transitions } = model;
    const density = (variance) =>
      Math.exp(-(value ** 2) / (2 * variance)) / Math.sqrt(2 * Math.PI * variance) +
      (1e-4 * Math.sqrt(variance)) / (Math.PI * (variance + value ** 2));
    paths = paths.flatMap(({ last, chance, counts }) =>
      [0, 1].map((next) => ({
        last: next,
        chance: chance * transitions[2 * last + next] * density(variances[next]),
        counts: counts.with(2 * last + next, counts[2 * last + next] + 1),
      })),
    );
    model.expect(value ** 2);
    model.advance(value ** 2, 1);
  }
  const meanOf = (of) =>
    paths.reduce((sum, path) => sum + path.chance * of(path), 0) /
    paths.reduce((sum, { chance }) => sum + chance, 0);
  const [stayed, left] = [0, 1].map((at) => meanOf(({ counts }) => counts[at]));
  expect(model.posterior[1]).toBeCloseTo(
    meanOf(({ last }) => last),
    12,
  );
  expect(model.transitions[1]).toBeCloseTo((left + 0.5) / (stayed + left + 50.5), 12);
});

describe('ScaleChain', () => {
  it('learns the scales and stays of lasting regimes', () => {
    const { state, stays, sds } = fitted(spells(4000)).read();
    expect(state).toBe('stressed');
    [1, 3].forEach((sd, at) => expect(Math.abs(sds[at] / sd - 1)).toBeLessThan(0.1));
    [150, 50].forEach((stay, at) => expect(Math.abs(stays[at] / stay - 1)).toBeLessThan(0.3));
  });

  it('reads null until a value is not zero, and lets no component collapse on zeros', () => {
    expect(fitted([0, 0, 0]).read()).toBeNull();
    const { normal } = seededRandom(1);
    const { state, sds } = fitted(Array.from({ length: 20_000 }, (_, at) => (at % 20 ? 0 : normal()))).read();
    expect(state).toBe('calm');
    expect(sds[0]).toBeCloseTo(1, 0);
  });

  it.each([0, 5, 40, 1001])('continues bit for bit from a small snapshot after %i values', (count) => {
    const values = spells(1500).map(Math.round);
    const [original, restored] = [fitted(values.subarray(0, count)), fitted([7, 8, 9])];
    const stored = JSON.stringify(original.snapshot());
    expect(stored.length).toBeLessThan(2500);
    restored.restore(JSON.parse(stored));
    expect(restored.read()).toEqual(original.read());
    for (const chain of [original, restored]) chain.updateBatch([values.subarray(count)]);
    expect(restored.snapshot()).toEqual(original.snapshot());
  });

  it('learns the same whatever was attributed or read in between', () => {
    const [plain, asked] = [new ScaleChain(), new ScaleChain()];
    for (let at = 1; at < 200; at++) {
      const value = Math.round(Math.tan(at));
      plain.update(value);
      if (at % 5) asked.attribute(at % 3 ? value : 7);
      if (at % 4 === 0) asked.read();
      asked.update(value);
    }
    expect(asked.snapshot()).toEqual(plain.snapshot());
  });

  it('attributes a value beforehand as it will once it has taken it', () => {
    const chain = fitted(spells(990));
    const before = chain.snapshot();
    const shares = chain.attribute(4);
    expect(chain.snapshot()).toEqual(before);
    chain.update(4);
    expect(chain.read().probabilities).toEqual(shares);
    expect(shares[0] + shares[1] + shares[2]).toBeCloseTo(1, 12);
  });

  it.each([1e-200, 0.01, 1e200])('is the same in a unit of %d', (unit) => {
    const [plain, scaled] = [1, unit].map((by) =>
      fitted(spells(1000).map((value) => by * Math.round(3 * value))).read(),
    );
    expect(scaled.stays[0]).toBeCloseTo(plain.stays[0], 6);
    expect(scaled.sds[1] / unit).toBeCloseTo(plain.sds[1], 6);
  });

  it.each([0, 700])('is not spoilt by a huge value at %i', (at) => {
    const [plain, spoilt] = [spells(1000), spells(1000).with(at, 1e300)].map((values) =>
      fitted(values).read(),
    );
    expect(spoilt.state).toBe(plain.state);
    [0, 1].forEach((regime) =>
      expect(Math.abs(spoilt.sds[regime] / plain.sds[regime] - 1)).toBeLessThan(0.15),
    );
  });

  it('calls a huge value a jump, and stays calm', () => {
    expect(fitted([...spells(900), 1e7]).read()).toMatchObject({
      state: 'calm',
      probabilities: [0, 0, expect.closeTo(1, 12)],
    });
  });

  it('refuses what it cannot take, and stays as it was', () => {
    const chain = fitted(spells(100));
    const before = chain.snapshot();
    expect(() => chain.update(NaN)).toThrow(RangeError);
    expect(() => chain.updateBatch([Float64Array.of(1, Infinity)])).toThrow(/row 1/);
    expect(() => chain.updateBatch([Float64Array.of(1)], Float64Array.of(2))).toThrow(/weighted/);
    expect(() => new ScaleChain({ halfLife: 0 })).toThrow(/halfLife/);
    expect(chain.snapshot()).toEqual(before);
  });
});
