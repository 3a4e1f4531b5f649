import { type Random, seededRandom } from '@driftline/core';
import { addOuter, diagonal, plus, standardErrors, sumOf, transpose, zeros } from '@driftline/numerics';
import { type BatchFit, type BatchOptions, fitEm } from './batch.ts';
import { checkCount, type EmModel, type Run } from './model.ts';

/** A model whose E-step has no closed form, but whose missing data can be simulated. */
export interface SimulatedModel extends Omit<EmModel, 'expect'> {
  /**
   * The statistics of one row, completed by a draw given what was observed. Use a fixed number of random numbers,
   * as inverting a distribution function does, so that the result moves smoothly with `params`.
   */
  draw(params: number[], row: number[], random: Random, run: Run): number[];
}

export interface MonteCarloOptions {
  /** Completions of each row in an E-step. Default 20. */
  draws?: number;
  /** Default 1. */
  seed?: number;
}

export interface MonteCarloFit extends BatchFit {
  /** The standard error that simulation alone leaves in each parameter. It is not part of `standardErrors`. */
  monteCarloErrors: number[] | null;
}

/** Keeps the random numbers of different blocks, and of neighbouring seeds, apart. */
const SEED_STRIDE = 0x9e3779b1;

/**
 * An ordinary model, for any mode, whose E-step averages seeded draws. Every pass over a block uses the same random
 * numbers, so the iteration converges and does not wander.
 */
export function withMonteCarloStep(
  model: SimulatedModel,
  { draws = 20, seed = 1 }: MonteCarloOptions = {},
): EmModel {
  checkCount('draws', draws);
  return {
    ...model,
    expect(params, { columns, weights }, sums, run) {
      const random = seededRandom((Math.imul(seed, SEED_STRIDE) + run.block) | 0);
      for (let index = 0; index < columns[0].length; index++) {
        const row = columns.map((column) => column[index]);
        const weight = (weights ? weights[index] : 1) / draws;
        for (let draw = 0; draw < draws; draw++) {
          model.draw(params, row, random, run).forEach((statistic, at) => (sums[at] += weight * statistic));
        }
      }
      return null;
    },
  };
}

/** The mean of independent draws of a vector, and that mean's covariance. */
export function meanOfDraws(draws: number[][]): { mean: number[]; covariance: number[][] } {
  const mean = transpose(draws).map((values) => sumOf(values) / draws.length);
  const covariance = diagonal(zeros(mean.length));
  for (const draw of draws)
    addOuter(covariance, plus(draw, mean, -1), 1 / (draws.length * (draws.length - 1)));
  return { mean, covariance };
}

/**
 * The mean of `replicates` independent Monte Carlo fits (default 8). Their scatter measures the simulation error in
 * the parameters themselves, which slow convergence makes larger than that of one E-step.
 */
export function fitMonteCarloEm(
  model: SimulatedModel,
  data: Parameters<typeof fitEm>[1],
  settings: MonteCarloOptions & BatchOptions & { replicates?: number } = {},
): MonteCarloFit {
  const { replicates = 8, seed = 1, draws, ...options } = settings;
  checkCount('replicates', replicates, 2);
  const fits = Array.from({ length: replicates }, (_, replicate) => {
    const stepped = withMonteCarloStep(model, { draws, seed: seed * replicates + replicate });
    return fitEm(stepped, data, { tolerance: 1e-10, ...options });
  });
  const failed = fits.find(({ params }) => !params) ?? fits.find(({ converged }) => !converged);
  if (failed) return { ...failed, monteCarloErrors: null };

  const { mean, covariance } = meanOfDraws(fits.map(({ params }) => params ?? []));
  const monteCarloErrors = standardErrors(covariance);
  const [first] = fits;
  const swamped = first.standardErrors?.some((error, index) => monteCarloErrors[index] > error / 4);
  const note = swamped
    ? 'Simulation error is over a quarter of a standard error: take more draws.'
    : first.note;
  return { ...first, params: mean, monteCarloErrors, note };
}
