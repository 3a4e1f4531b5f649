import { isFailure, type Random, seededRandom } from '@driftline/core';
import { plus } from '@driftline/numerics';
import { checkCount } from '../engine/model.ts';
import { meanOfDraws } from '../engine/monte-carlo.ts';
import { type Design, designOf, type IncompleteData, type IncompleteOptions } from './design.ts';
import type { Completion } from './e-step-bias.ts';
import { type IncompleteFit, report, solveMeanScore } from './mean-score.ts';
import { type Case, regress } from './regression.ts';

export interface HotDeckOptions extends IncompleteOptions {
  /** Default 10. */
  imputations?: number;
  /** Default 1. */
  seed?: number;
}

/**
 * Multiple hot deck: each incomplete row takes its missing covariates from a complete row of its stratum, drawn at
 * random, and the fits to several such samples are averaged. The variance is the mean score's plus that of the
 * average of the draws. Rubin's rule would be too small, since every draw comes from the same few donors.
 */
export function fitHotDeck(data: IncompleteData, options: HotDeckOptions = {}): IncompleteFit {
  const { imputations = 10, seed = 1 } = options;
  checkCount('imputations', imputations, 2);
  const design = designOf(data, options);
  const random = seededRandom(seed);
  const meanScore = solveMeanScore(design);
  if (isFailure(meanScore)) return report(design, meanScore);
  const completions = Array.from({ length: imputations }, () => deal(design, random));
  const fits: number[][] = [];
  for (const complete of completions) {
    const fit = regress(design.family, complete(design.cases), meanScore.coefficients);
    if (isFailure(fit)) return report(design, fit);
    fits.push(fit.coefficients);
  }
  const drawn = meanOfDraws(fits);
  const covariance = meanScore.covariance.map((row, index) => plus(row, drawn.covariance[index]));
  return report(design, { coefficients: drawn.mean, bread: meanScore.bread, covariance, completions });
}

/** Draws a donor, in proportion to its weight, for every incomplete row. */
function deal({ cases, strata, gaps }: Design, random: Random): Completion {
  const donorOf = new Int32Array(cases.length).fill(-1);
  for (const { donors, incomplete } of strata) {
    const heaviest = donors.reduce((most, row) => Math.max(most, cases[row].weight), 0);
    for (const row of incomplete) {
      do donorOf[row] = donors[Math.floor(random.uniform() * donors.length)];
      while (random.uniform() * heaviest > cases[donorOf[row]].weight);
    }
  }
  return (rows) =>
    rows
      .map((own, row) => (donorOf[row] < 0 ? own : completed(own, rows[donorOf[row]], gaps)))
      .filter(({ weight }) => weight > 0);
}

/** A row that takes the covariates which are sometimes missing from a donor, as a matched set. */
function completed(own: Case, donor: Case, gaps: number[]): Case {
  const x = [...own.x];
  for (const index of gaps) x[index] = donor.x[index];
  return { y: own.y, x, weight: own.weight };
}
