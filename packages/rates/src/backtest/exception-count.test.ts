import { expect, it } from 'vitest';
import { ExceptionCount } from './exception-count.ts';
import { trafficLight } from './traffic-light.ts';

function coverage(outcomes, hits, probability) {
  const count = new ExceptionCount(probability);
  const beyond = probability < 0.5 ? -1 : 1;
  for (let at = 0; at < outcomes; at++) count.update(0, hits.includes(at) ? beyond : -beyond);
  return count.read();
}

// From SciPy's G-tests: power_divergence on the counts, and chi2_contingency on the table of transitions.
it.each([
  [
    250,
    [10, 11, 12, 100, 101, 200, 249],
    0.01,
    [
      5.496990447792694, 0.019049230890526417, 14.697245974809098, 0.0001262307284478532,
      4.1198108564103366e-5,
    ],
  ],
  [
    1000,
    [0, 333, 700],
    0.01,
    [6.825541879450476, 0.008986328738176744, 0.012042160653653867, 0.9126181311642403, 0.0327519747813345],
  ],
  [
    120,
    [5, 6, 30, 50, 51, 52, 90],
    0.05,
    [0.16690720941460535, 0.682875224028123, 9.171141415551222, 0.0024586118140036586, 0.009381418395883119],
  ],
])('tests %i outcomes as SciPy does, in either tail', (outcomes, hits, chance, scipy) => {
  for (const probability of [chance, 1 - chance]) {
    const { exceptions, expected, kupiec, independence, conditionalCoverage } = coverage(
      outcomes,
      hits,
      probability,
    );
    expect([exceptions, expected]).toEqual([hits.length, outcomes * chance]);
    [kupiec.statistic, kupiec.p, independence.statistic, independence.p, conditionalCoverage.p].forEach(
      (found, at) => expect(found / scipy[at]).toBeCloseTo(1, 9),
    );
  }
});

it('tests the count, but not independence, of no exceptions or nothing else', () => {
  const [none, all] = [coverage(300, [], 0.01), coverage(3, [0, 1, 2], 0.01)];
  expect(none.kupiec.statistic).toBeCloseTo(-600 * Math.log(0.99), 10);
  expect(all.kupiec.statistic).toBeCloseTo(-6 * Math.log(0.01), 10);
  for (const each of [none, all, coverage(1, [], 0.01)])
    expect(each).toMatchObject({ independence: null, conditionalCoverage: null });
  expect(coverage(0, [], 0.01)).toBeNull();
});

it.each([0.01, 0.99])('takes an outcome on the %d quantile for no exception', (probability) => {
  const count = new ExceptionCount(probability);
  count.update(2, 2);
  expect(count.read().exceptions).toBe(0);
});

// SciPy's binom.ppf at 0.95 and 0.9999. The row for 250 is Basel's own table.
it.each([
  [60, 2, 5],
  [250, 5, 10],
  [365, 7, 13],
  [6500, 78, 97],
  [525_600, 5375, 5526],
])('in %i outcomes turns amber at %i exceptions and red at %i', (outcomes, amber, red) => {
  const zones = [amber - 1, amber, red - 1, red, outcomes].map((count) => trafficLight(count, outcomes));
  expect(zones).toEqual(['green', 'amber', 'amber', 'red', 'red']);
});

it('is green at a count that is usual, however short the year', () => {
  expect(trafficLight(0, 2)).toBe('green');
  expect([1, 2].map((count) => trafficLight(count, 25))).toEqual(['green', 'amber']);
});
