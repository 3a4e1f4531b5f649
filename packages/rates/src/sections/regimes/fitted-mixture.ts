import {
  attributedMeans,
  fitScaleMixture,
  JUMP_WEIGHT,
  LogBins,
  type Points,
  responsibilities,
} from '@driftline/em';
import { isRoundingError } from '../../features/true-move.ts';
import type { Statistic } from '../../section.ts';
import { type RegimeName, regimeNames } from './declaration.ts';
import type { StepRegime } from './step-regime.ts';

export const moveBins: Statistic<LogBins> = {
  name: 'moveBins',
  create: () => new LogBins(),
  fold(bins, { moves: { columns, weights } }) {
    const [levels, moves] = columns;
    bins.updateBatch([moves.map((move, row) => (isRoundingError(move, levels[row]) ? 0 : move))], weights);
  },
};

/**
 * The maximum-likelihood mixture of the window's changes, with errors from the observed information. Null if the search
 * does not settle.
 */
export function fittedMixture(bins: LogBins, latestMove: number | null): StepRegime[] | null {
  const fit = fitScaleMixture(withoutZero(bins.magnitudes().read()));
  if (!fit?.converged) return null;
  const { components } = fit;
  const means = attributedMeans(withoutZero(bins.read()), components);
  const probabilities = latestMove === null ? null : responsibilities(components, latestMove);
  const nameOf = (at: number, weight: number): RegimeName =>
    at > 0 && at === components.length - 1 && weight < JUMP_WEIGHT ? 'jump' : regimeNames[at];
  return components.map(({ weight, weightSe, sd, sdSe }, at) => ({
    name: nameOf(at, weight),
    weight,
    weightSe,
    mean: means[at],
    sd,
    sdSe,
    probability: probabilities?.[at] ?? weight,
  }));
}

function withoutZero({ values, weights }: Points): Points {
  const at = values.indexOf(0);
  return at < 0
    ? { values, weights }
    : { values: values.toSpliced(at, 1), weights: weights.toSpliced(at, 1) };
}
