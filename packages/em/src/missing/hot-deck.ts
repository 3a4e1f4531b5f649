import { type Failure, isFailure, type Random, seededRandom } from '@driftline/core';
import { addOuter, plus, sumOf, transpose } from '@driftline/numerics';
import { checkCount } from '../engine/model.ts';
import { completed, type Design, designOf, type IncompleteData, type IncompleteOptions } from './design.ts';
import type { Completion } from './e-step-bias.ts';
import { type IncompleteFit, report, type Solution, solveMeanScore } from './mean-score.ts';
import { regress } from './regression.ts';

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
  return report(design, average(design, meanScore, completions));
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

function average(
  { family, cases }: Design,
  meanScore: Solution,
  completions: Completion[],
): Solution | Failure {
  const fits: number[][] = [];
  for (const complete of completions) {
    const fit = regress(family, complete(cases), meanScore.coefficients);
    if (isFailure(fit)) return fit;
    fits.push(fit.coefficients);
  }
  const coefficients = transpose(fits).map((values) => sumOf(values) / fits.length);
  const covariance = meanScore.covariance.map((row) => [...row]);
  for (const fit of fits)
    addOuter(covariance, plus(fit, coefficients, -1), 1 / (fits.length * (fits.length - 1)));
  return { coefficients, bread: meanScore.bread, covariance, completions };
}
