// Density, drift and variance curves by a Gaussian kernel: once over a long history, and rolling at every step.
import { Rolling } from '@driftline/core';
import { density, KernelMoments, kernels, Lattice, type MomentCurves, regress } from '@driftline/kernel';
import { simulate } from '@driftline/rates';
// @ts-expect-error fast-kde ships no types
import { density1d } from 'fast-kde';
import { checkAgreement, type Entry, fileOf, type Race, runPeer, time } from '../harness.ts';

/** What every program is asked: the curves of the last `refits` windows of `window` moves, one after another. */
interface Job {
  window: number;
  refits: number;
  repeats: number;
  bandwidth: number;
  points: number[];
  /** The peers' grid. 401 bins are KernSmooth's default. */
  bins: number;
  extent: [number, number];
}

interface Result {
  curves: number[][];
  samples: number[];
}

type Columns = [levels: Float64Array, moves: Float64Array];

const PEERS = ['KernSmooth', 'KDEpy', 'kramersmoyal', 'NumPy binning', 'fast-kde'];
const BANDWIDTH = 0.25;
/** NumPy and kramersmoyal put each row in its nearest bin, which shows in the drift. */
const AGREEMENT = 0.05;
const POINTS = Array.from({ length: 41 }, (_, point) => 3.5 + 0.075 * point);

const create = (): KernelMoments => new KernelMoments({ bandwidth: BANDWIDTH, points: POINTS });
const listed = (curves: MomentCurves | null): number[][] =>
  curves ? [curves.density, curves.mean, curves.meanSquare].map((curve) => curve.map(Number)) : [];

/** Levels of standard deviation 1 around 5, which cross their range several times in a window. */
function pathFor(window: number, length: number): Float64Array {
  return simulate({
    params: { alpha: 5, beta: 0.5, sigma: 1 },
    stepsPerYear: Math.min(window, 86_400) / 40,
    length,
  });
}

function columnsOf(path: Float64Array): Columns {
  return [path.subarray(0, -1), path.subarray(1).map((level, row) => level - path[row])];
}

async function fastKde([levels, moves]: Columns, job: Job): Promise<Result> {
  const { window, refits, bandwidth, bins, extent } = job;
  const kde = density1d as (data: Float64Array, options: object) => { grid(): Float64Array };
  const spacing = (extent[1] - extent[0]) / (bins - 1);
  const atPoints = (grid: Float64Array): number[] =>
    job.points.map((point) => {
      const position = (point - extent[0]) / spacing;
      const cell = Math.floor(position);
      return grid[cell] + (position - cell) * (grid[cell + 1] - grid[cell]);
    });
  let curves: number[][] = [];
  const samples = await time(() => {
    for (let end = moves.length - refits + 1; end <= moves.length; end++) {
      const [x, d] = [levels, moves].map((column) => column.subarray(end - window, end));
      const weights = [
        () => 1,
        (_: number, row: number) => d[row],
        (_: number, row: number) => d[row] * d[row],
      ];
      const [mass, ...sums] = weights.map((weight) =>
        atPoints(kde(x, { weight, bandwidth, bins, extent }).grid()),
      );
      curves = [
        mass.map((each) => each / window / spacing),
        ...sums.map((sum) => sum.map((each, point) => each / mass[point])),
      ];
    }
  }, job.repeats);
  return { curves, samples: samples.map((sample) => sample / refits) };
}

/** Every peer's milliseconds per window, times `scale`, once its curves are found to be `ours`. */
async function peersOn(
  path: Float64Array,
  size: Pick<Job, 'window' | 'refits' | 'repeats'>,
  ours: number[][],
  scale: number,
): Promise<Entry[]> {
  const extent: Job['extent'] = [
    path.reduce((a, b) => Math.min(a, b)) - 0.01,
    path.reduce((a, b) => Math.max(a, b)) + 0.01,
  ];
  const job: Job = { ...size, bandwidth: BANDWIDTH, points: POINTS, bins: 401, extent };
  const file = fileOf(path);
  const run = (script: string): Record<string, Result> | undefined =>
    runPeer(script, [file, JSON.stringify(job)]);
  const results: Partial<Record<string, Result>> = {
    ...run('curves.R'),
    ...run('curves.py'),
    'fast-kde': await fastKde(columnsOf(path), job),
  };
  return PEERS.map((name) => {
    results[name]?.curves.forEach((curve, index) => checkAgreement(name, curve, ours[index], AGREEMENT));
    return { name, samples: results[name]?.samples.map((sample) => sample * scale) };
  });
}

/** The same curves from the lattice that the command uses, which needs no bandwidth or range in advance. */
function byLattice(columns: Columns): MomentCurves {
  const lattice = new Lattice();
  lattice.updateBatch(columns);
  const nodes = lattice.read();
  const regression = { kernel: kernels.gaussian, bandwidth: BANDWIDTH, smoother: 'local-constant' } as const;
  const [mean, meanSquare] = [1, 2].map((power) => regress(nodes, { ...regression, power }, POINTS));
  return { density: density(nodes, regression, POINTS), mean, meanSquare };
}

function atFixedPoints(columns: Columns): MomentCurves | null {
  const estimator = create();
  estimator.updateBatch(columns);
  return estimator.read();
}

async function* wholeHistory(rows: number): AsyncGenerator<Race> {
  const path = pathFor(rows, rows + 1);
  const columns = columnsOf(path);
  const curves = listed(atFixedPoints(columns));
  listed(byLattice(columns)).forEach((curve, index) =>
    checkAgreement('the lattice', curve, curves[index], 0.005),
  );
  const peers = await peersOn(path, { window: rows, refits: 1, repeats: 3 }, curves, 1e6 / rows);
  for (const [work, fit, against] of [
    ['density, drift and vol curves from 10 million observations', atFixedPoints, peers],
    ["the same from the command's lattice, against KernSmooth", byLattice, peers.slice(0, 1)],
  ] as const) {
    const ours = await time(() => fit(columns), 5, 1e6 / rows);
    yield { work, unit: 'ns an observation', ours, peers: against, target: 3 };
  }
}

async function rolling(window: number, peerRefits: number, target: number): Promise<Race> {
  const [steps, repeats] = [10_000, 5];
  const path = pathFor(window, window + steps * (repeats + 1) + 1);
  const [levels, moves] = columnsOf(path);
  const estimator = new Rolling(create, { count: window }, { blockSize: 4 });
  let row = 0;
  for (; row < window; row++) estimator.update(row, levels[row], moves[row]);
  let curves: MomentCurves | null = null;
  const samples = await time(() => {
    for (const end = row + steps; row < end; row++) {
      estimator.update(row, levels[row], moves[row]);
      curves = estimator.read();
    }
  }, repeats);
  return {
    work: `density, drift and vol curves at every step, window of ${window.toLocaleString('en')}`,
    unit: 'µs a step',
    ours: samples.map((sample) => (sample * 1e3) / steps),
    peers: await peersOn(path, { window, refits: peerRefits, repeats }, listed(curves), 1e3),
    target,
  };
}

export default async function* curves(): AsyncGenerator<Race> {
  yield* wholeHistory(10_000_000);
  yield await rolling(1260, 300, 3);
  yield await rolling(86_400, 20, 50);
}
