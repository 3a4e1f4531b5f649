// Normal mixtures. Ours starts every fit cold and gives standard errors; peers give none, and are timed both cold and
// from their last fit. They stop at the loosest power of ten at which they come within 0.1 of our log-likelihood.
import { normalDensity, Rolling } from '@driftline/core';
import { GaussianMixture, type MixtureFit } from '@driftline/em';
import { drawMixture, truths } from '@driftline/studies/em/online';
import { type Entry, fileOf, type Race, runPeer, time } from '../harness.ts';

const PEERS = { 'scikit-learn': 'em.py', mclust: 'em.R' };
/** Gains in log-likelihood per row at which a peer may stop. */
const TOLERANCES = [1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9];
const SAME_LIKELIHOOD = 0.1;
const REPEATS = 5;

interface Job {
  values: Float64Array;
  components: number;
  window: number;
  refits: number;
}

function fitOnce(values: Float64Array, components: number): MixtureFit {
  const mixture = new GaussianMixture({ components });
  mixture.updateBatch([values]);
  return mixture.read();
}

/** Summed over the rows themselves, not over our bins. */
function logLikelihoodOfOurFit(values: Float64Array, count: number): number {
  const components = fitOnce(values, count).components ?? [];
  const density = (value: number): number =>
    components.reduce(
      (sum, { weight, mean, sd }) => sum + (weight / sd) * normalDensity((value - mean) / sd),
      0,
    );
  return values.reduce((sum, value) => sum + Math.log(density(value)), 0);
}

function peersOn({ values, components, window, refits }: Job, tolerances = TOLERANCES): Entry[] {
  const used = values.slice(0, window + refits);
  const file = fileOf(used);
  const ours = logLikelihoodOfOurFit(used.subarray(-window), components);
  return Object.entries(PEERS).map(([name, script]) => {
    for (const tolerance of tolerances) {
      const args = [file, components, window, refits, tolerance].map(String);
      const peer = runPeer<{ logLikelihood: number; samples: number[] }>(script, args);
      if (!peer || Math.abs(peer.logLikelihood - ours) < SAME_LIKELIHOOD)
        return { name, samples: peer?.samples };
    }
    throw new Error(`${name} does not reach our log-likelihood of ${ours}`);
  });
}

function millisecondsPerRefit({ values, components, window }: Job): Promise<number[]> {
  const rolling = new Rolling(() => new GaussianMixture({ components }), { count: window });
  let row = 0;
  while (row < window) rolling.update(row, values[row++]);
  const refit = (): void => {
    rolling.update(row, values[row++]);
    if (!rolling.read().converged) throw new Error(`no fit at row ${row}`);
  };
  return time(() => Array.from({ length: 512 }, refit), REPEATS, 1 / 512);
}

function kilobytesAfter(values: Float64Array): number[] {
  const mixture = new GaussianMixture();
  mixture.updateBatch([values]);
  return [JSON.stringify(mixture.snapshot()).length / 1000];
}

export default async function* em(): AsyncIterable<Race> {
  for (const window of [1440, 20_000]) {
    const values = drawMixture(truths['three in scale'].components, window + 4000, 1);
    const job = { values, components: 3, window, refits: 20 };
    const work = `rolling mixture of three normals, window of ${window.toLocaleString('en')}`;
    const ours = await millisecondsPerRefit(job);
    const race = { unit: 'ms a refit', ours, target: 20 };
    yield {
      ...race,
      work: `${work}, peers cold`,
      peers: peersOn({ ...job, refits: 0 }, TOLERANCES.slice(2)),
    };
    yield { ...race, work: `${work}, peers from their last fit`, peers: peersOn(job) };
  }

  const values = drawMixture(truths['two separated'].components, 1_000_000, 1);
  yield {
    work: 'one mixture of two normals on 1,000,000 rows',
    unit: 'ms',
    ours: await time(() => fitOnce(values, 2), REPEATS),
    peers: peersOn({ values, components: 2, window: values.length, refits: 0 }, TOLERANCES.slice(2)),
    target: 2,
  };
  yield {
    work: "a mixture's state after 1,000,000 rows",
    unit: 'kB of JSON',
    ours: kilobytesAfter(values),
    peers: [{ name: 'Driftline after 10,000', samples: kilobytesAfter(values.subarray(0, 10_000)) }],
  };
}
