// One row at a time, then one read. Each peer keeps the least that gives the figure compared, while ours also keep
// the range and White's sums. stdlib's accumulators return their figure from every update, which cannot be turned off.
import { Moments } from '@driftline/core';
import { Ar1, simulate } from '@driftline/rates';
import incrcovariance from '@stdlib/stats-incr-covariance';
import incrkurtosis from '@stdlib/stats-incr-kurtosis';
import incrmeanvar from '@stdlib/stats-incr-meanvar';
import { checkAgreement, fileOf, type Race, runPeer, time } from '../harness.ts';

type Work = (rates: Float64Array) => number;
type Name = 'moments' | 'ar1';

const contests: Record<Name, { title: string; ours: Work; stdlib: Work }> = {
  moments: {
    title: 'moments up to kurtosis',
    ours(rates) {
      const moments = new Moments();
      for (let row = 0; row < rates.length; row++) moments.update(rates[row]);
      return moments.read()?.excessKurtosis ?? NaN;
    },
    stdlib(rates) {
      const kurtosis = incrkurtosis();
      for (let row = 0; row < rates.length; row++) kurtosis(rates[row]);
      return kurtosis() ?? NaN;
    },
  },
  ar1: {
    title: 'AR(1)',
    ours(rates) {
      const ar1 = new Ar1();
      for (let row = 1; row < rates.length; row++) ar1.update(rates[row - 1], rates[row] - rates[row - 1]);
      return ar1.read()?.fit?.slope ?? NaN;
    },
    stdlib(rates) {
      const covariance = incrcovariance();
      const meanAndVariance = incrmeanvar();
      for (let row = 1; row < rates.length; row++) {
        covariance(rates[row - 1], rates[row] - rates[row - 1]);
        meanAndVariance(rates[row - 1]);
      }
      return (covariance() ?? NaN) / (meanAndVariance()?.[1] ?? NaN);
    },
  },
};

export default async function* updates(): AsyncIterable<Race> {
  const rates = simulate({ length: 1_000_000 });
  const file = fileOf(rates);
  const river = runPeer<Record<Name, { answer: number; samples: number[] }>>('updates.py', [file]);
  const perRow = (work: Work): Promise<number[]> => time(() => work(rates), 15, 1e6 / rates.length);

  for (const name of ['moments', 'ar1'] as const) {
    const { title, ours, stdlib } = contests[name];
    checkAgreement('stdlib', [stdlib(rates)], [ours(rates)], 1e-8);
    if (river) checkAgreement('River', [river[name].answer], [ours(rates)], 1e-8);
    const race = { work: `one update of ${title}`, unit: 'ns', ours: await perRow(ours) };
    yield { ...race, peers: [{ name: 'River', samples: river?.[name].samples }], target: 10 };
    yield { ...race, peers: [{ name: 'stdlib', samples: await perRow(stdlib) }], target: 1 };
  }
}
