// One section at every step, as a whole command, against peers that refit a sliding window. Ours is timed from the
// start of its process, with reading and printing; theirs are timed around the fit alone.
import { normalDensity } from '@driftline/core';
import { GaussianMixture } from '@driftline/em';
import { simulate } from '@driftline/rates';
import { drawMixture, truths } from '@driftline/studies/em/online';
import { checkAgreement, type Entry, fileOf, type Race, runPeer } from '../harness.ts';
import { dailyFile, estimateAt, type Replay, replay } from '../replays.ts';

const STEPS = 25_000;
const PEER_REFITS = 20;
const STEPS_PER_YEAR = 252;

/** Microseconds a step of three runs on windows of so many `moves`, and the first of those runs. */
function rolling(rates: Float64Array, moves: number, flags: string): [ours: number[], Replay] {
  const args = `--column rate --every step --window ${moves + 1} --steps-per-year ${STEPS_PER_YEAR} --keep-prints ${flags}`;
  const file = dailyFile(rates);
  const runs = [1, 2, 3].map(() => replay([file, ...args.split(' ')]));
  return [runs.map(({ milliseconds, lines }) => (1000 * milliseconds) / lines.length), runs[0]];
}

function ckls(moves: number): Race {
  const rates = simulate({ model: 'ckls', length: STEPS, substeps: 1 });
  const [ours, run] = rolling(rates, moves, '--only models --models ckls --moments euler');
  const params = Object.values(estimateAt(run, moves + 1, PEER_REFITS).models.ckls?.params ?? {});
  const args = [fileOf(rates.slice(0, moves + PEER_REFITS + 1)), String(moves), String(PEER_REFITS)];
  const peers = Object.entries({ 'R gmm': 'gmm.R', statsmodels: 'gmm.py' }).map(([name, script]): Entry => {
    const peer = runPeer<{ params: number[]; samples: number[] }>(script, args);
    // Each parameter to 0.02 of its standard error.
    peer?.params.forEach((value, index) => {
      const errors = (value - (params[index]?.value ?? NaN)) / (params[index]?.se ?? NaN);
      checkAgreement(name, [1 + errors], [1], 0.02);
    });
    return { name, samples: peer?.samples };
  });
  return {
    work: `CKLS by GMM, window of ${moves.toLocaleString('en')}`,
    unit: 'µs a step',
    ours,
    peers,
    target: 200,
  };
}

function logLikelihood(values: Float64Array, components: Record<'weight' | 'mean' | 'sd', number>[]): number {
  const density = (value: number): number =>
    components.reduce(
      (sum, { weight, mean, sd }) => sum + (weight / sd) * normalDensity((value - mean) / sd),
      0,
    );
  return values.reduce((sum, value) => sum + Math.log(density(value)), 0);
}

/** The peers stop at the loosest power of ten at which they come within 0.1 of the greatest log-likelihood. */
function regimes(moves: number): Race {
  const values = drawMixture(truths['three in scale'].components, STEPS, 1);
  let level = 1e4;
  const [ours, run] = rolling(
    Float64Array.from([level, ...values.map((move) => (level += move))]),
    moves,
    '--only regimes',
  );

  const window = values.subarray(PEER_REFITS, PEER_REFITS + moves);
  const mixture = new GaussianMixture({ components: 3 });
  mixture.updateBatch([window]);
  const greatest = logLikelihood(window, mixture.read().components ?? []);
  const found = estimateAt(run, moves + 1, PEER_REFITS).regimes?.components ?? [];
  const own = found.map(({ weight, vol }) => ({ weight, mean: 0, sd: vol / Math.sqrt(STEPS_PER_YEAR) }));
  // The command's components have no means of their own, so they fit a little worse.
  checkAgreement("the peers' mixture", [greatest], [logLikelihood(window, own)], 0.005);

  const file = fileOf(values.slice(0, moves + PEER_REFITS));
  const peers = Object.entries({ 'scikit-learn': 'em.py', mclust: 'em.R' }).map(([name, script]): Entry => {
    for (const tolerance of [1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9]) {
      const args = [file, 3, moves, PEER_REFITS, tolerance].map(String);
      const peer = runPeer<{ logLikelihood: number; samples: number[] }>(script, args);
      if (!peer || Math.abs(peer.logLikelihood - greatest) < 0.1)
        return { name, samples: peer?.samples.map((milliseconds) => 1000 * milliseconds) };
    }
    throw new Error(`${name} does not reach a log-likelihood of ${greatest}`);
  });
  return {
    work: `regimes, window of ${moves.toLocaleString('en')}`,
    unit: 'µs a step',
    ours,
    peers,
    target: 20,
  };
}

/** No peer makes the default curves, so the command is pinned to theirs: kernel means at a given bandwidth. */
function curves(moves: number): Race {
  const [bandwidth, refits] = [0.25, 300];
  const points = Array.from({ length: 41 }, (_, point) => (3500 + 75 * point) / 1000);
  // Levels of standard deviation 1 around 5, in whole basis points, which cross their range several times in a window.
  const rates = simulate({
    params: { alpha: 5, beta: 0.5, sigma: 1 },
    stepsPerYear: moves / 40,
    length: STEPS,
  }).map((rate) => Math.round(100 * rate) / 100);
  const flags = `--only curve --smoother local-constant --bandwidth ${bandwidth} --grid ${points.join()}`;
  const [ours, run] = rolling(rates, moves, flags);
  const { density = [], drift = [], vol = [] } = estimateAt(run, moves + 1, refits).curve ?? {};
  const expected = [
    density.map(Number),
    drift.map((value) => Number(value) / STEPS_PER_YEAR),
    vol.map((value) => Number(value) ** 2 / STEPS_PER_YEAR),
  ];

  const path = rates.slice(0, moves + refits + 1);
  const extent = [Math.min(...path) - 0.01, Math.max(...path) + 0.01];
  // 401 bins are KernSmooth's default.
  const job = JSON.stringify({ window: moves, refits, repeats: 3, bandwidth, points, bins: 401, extent });
  type Results = Partial<Record<string, { curves: number[][]; samples: number[] }>>;
  const file = fileOf(path);
  const results = {
    ...runPeer<Results>('curves.R', [file, job]),
    ...runPeer<Results>('curves.py', [file, job]),
  };
  const peers = ['KernSmooth', 'KDEpy', 'kramersmoyal', 'NumPy binning'].map((name): Entry => {
    // NumPy and kramersmoyal put each row in its nearest bin, which shows in the drift.
    results[name]?.curves.forEach((curve, index) => checkAgreement(name, curve, expected[index], 0.05));
    return { name, samples: results[name]?.samples.map((milliseconds) => 1000 * milliseconds) };
  });
  const work = `density, drift and vol curves, window of ${moves.toLocaleString('en')}`;
  return { work, unit: 'µs a step', ours, peers, target: 2 };
}

export default function* suite(): Generator<Race> {
  yield ckls(1260);
  yield regimes(1440);
  yield curves(1260);
}
