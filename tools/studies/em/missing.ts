import { seededRandom, Z95 } from '@driftline/core';
import { fitHotDeck, fitMeanScore, type IncompleteData } from '@driftline/em';
import { given, mean, seeds, summarise, type Summary } from '../summary.ts';

export interface MissingCase {
  family: 'linear' | 'logistic';
  rows: number;
  /** Continuous covariates that are never missing. Each is one more dimension of the strata. */
  complete: number;
  /** The fewest complete rows in a stratum: more make it wider. */
  donors?: number;
}

/** One coefficient by one method, over many samples. */
export interface CoefficientResult {
  truth: number;
  estimates: Summary;
  completeCases: Summary;
  coverage: number;
  /** The mean of the fit's own estimate of its bias. */
  estimatedBias: number;
}

/** The true slope of the missing-prone covariate, and of the others' scaled sum. The true intercept is zero. */
export const SLOPE = 0.5;
export const fitters = { 'mean score': fitMeanScore, 'hot deck': fitHotDeck };

const logistic = (index: number): number => 1 / (1 + Math.exp(-index));

/** The first covariate is missing in about half of the rows, most often where the outcome and the others are high. */
export function drawIncomplete({ family, rows, complete }: MissingCase, seed: number): IncompleteData {
  const { uniform, normal } = seededRandom(seed);
  const covariates = seeds(complete + 1).map((): number[] => []);
  const outcome = seeds(rows).map(() => {
    const others = covariates.slice(1).map((column) => column[column.push(normal()) - 1]);
    const common = others.reduce((sum, value) => sum + value, 0) / Math.sqrt(complete || 1);
    const x = 0.6 * common + (complete ? 0.8 : 1) * normal();
    const index = SLOPE * (x + common);
    const y = family === 'linear' ? index + normal() : Number(uniform() < logistic(index));
    // Selection on a binary outcome alone would bias only a logistic intercept, so it acts through the others too.
    const odds = family === 'linear' ? y : (2 * y - 1) * (1 + common);
    covariates[0].push(uniform() < 0.1 + 0.7 * logistic(2 * odds) ? NaN : x);
    return y;
  });
  return { outcome, covariates };
}

/** Each coefficient over many samples, and the share of fits that carry the note about bias. */
export function missingStudy(
  method: keyof typeof fitters,
  setting: MissingCase,
  samples: number,
): { coefficients: CoefficientResult[]; noted: number } {
  const fits = seeds(samples).map((seed) =>
    fitters[method](drawIncomplete(setting, seed), { ...setting, seed: -seed }),
  );
  const truths = [0, SLOPE, ...seeds(setting.complete).map(() => SLOPE / Math.sqrt(setting.complete))];
  const coefficients = truths.map((truth, index) => {
    const found = fits.map((fit) => given(fit.coefficients)[index]);
    return {
      truth,
      estimates: summarise(found.map(({ value }) => value)),
      completeCases: summarise(found.map(({ completeCases }) => given(completeCases))),
      coverage: mean(found.map(({ value, se }) => Math.abs(value - truth) <= Z95 * se)),
      estimatedBias: mean(found.map(({ bias }) => bias)),
    };
  });
  return { coefficients, noted: mean(fits.map(({ biased }) => biased)) };
}
